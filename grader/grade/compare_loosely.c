// The expected text becomes a pattern of tokens with gaps, like a shell's glob.
#include "compare.h"

#include <ctype.h>

enum { LONGEST_WORDING = 60 }; // in tokens
enum { ORDINARY, MASKED, FREE };

typedef struct {
    enum { WORD, NUMBER, BAR, ANY_NUMBER, GAP } kind;
    size_t at, length;
} token;

typedef struct {
    token *items;
    size_t count;
} tokens;

static size_t digits(const char *text)
{
    return strspn(text, "0123456789");
}

static size_t number_length(const char *text, bool may_have_sign)
{
    size_t sign = may_have_sign && *text == '-';
    size_t length = sign + digits(text + sign);
    if (length == sign)
        return 0;
    if (text[length] == '.' && digits(text + length + 1))
        length += 1 + digits(text + length + 1);
    if (text[length] == 'e' && (text[length + 1] == '-' || text[length + 1] == '+') &&
        digits(text + length + 2))
        length += 2 + digits(text + length + 2);
    return length;
}

// Words, numbers, and the bars that give a board its columns. `roles` may be NULL.
static tokens split(bytes text, const char *roles)
{
    tokens found = {keep(oclab_allocate(text.size + 2, sizeof(token))), 0};
    for (size_t at = 0; at < text.size;) {
        const char *next = text.data + at;
        token read = {NUMBER, at,
                      number_length(next, at == 0 || !isalnum((unsigned char)next[-1]))};
        if (read.length == 0)
            read = *next == '|' ? (token){BAR, at, 1} : (token){WORD, at, 0};
        while (read.kind == WORD && isalpha((unsigned char)next[read.length]))
            read.length++;

        if (roles && roles[at] == MASKED && read.kind == NUMBER)
            read.kind = ANY_NUMBER;
        if (roles && roles[at] == FREE)
            read.kind = GAP;
        bool widens_gap =
            read.kind == GAP && found.count > 0 && found.items[found.count - 1].kind == GAP;
        if ((read.length > 0 || read.kind == GAP) && !widens_gap)
            found.items[found.count++] = read;
        at += read.length > 0 ? read.length : 1;
    }
    found.items[found.count] = (token){.at = text.size};
    return found;
}

static void mark_roles(char *roles, bytes text, const list *patterns, char role)
{
    for (size_t i = 0; i < patterns->count; i++) {
        matches found = find_matches(patterns->items[i], text);
        for (const regmatch_t *span = found.spans; span < found.spans + found.count; span++)
            memset(roles + span->rm_so, role, (size_t)(span->rm_eo - span->rm_so));
    }
}

static bool fits(token wanted, const char *expected, token seen, const char *got)
{
    const char *text = got + seen.at;
    if (wanted.kind == ANY_NUMBER) // a coarse clock gives 0 / 0, and speed is not graded
        return seen.kind == NUMBER ||
               (seen.length == 3 && (!strncmp(text, "inf", 3) || !strncmp(text, "nan", 3)));
    return wanted.length == seen.length &&
           strncasecmp(expected + wanted.at, text, seen.length) == 0;
}

// The positions in the submission's tokens that the pattern so far can end at.
typedef struct {
    bool *reached;
    size_t first, last;
} frontier;

static void cross_gap(frontier *now, const tokens *seen)
{
    size_t since = 0;
    for (size_t at = now->first; at < seen->count; at++) {
        since = now->reached[at] && at <= now->last ? 0 : since + 1;
        bool open = since < LONGEST_WORDING && seen->items[at].kind != BAR;
        if (!open && at >= now->last) {
            now->last = at;
            return;
        }
        now->reached[at + 1] |= open && now->reached[at];
    }
    now->last = seen->count;
}

static bool cross_token(frontier *now, token wanted, bytes expected, const tokens *seen, bytes got)
{
    frontier next = {now->reached, SIZE_MAX, 0};
    for (size_t at = now->last + 1; at-- > now->first;) {
        bool moves = now->reached[at] && at < seen->count &&
                     fits(wanted, expected.data, seen->items[at], got.data);
        now->reached[at] = false;
        if (moves) {
            now->reached[next.first = at + 1] = true;
            next.last = next.last ? next.last : at + 1;
        }
    }
    if (next.last)
        *now = next;
    return next.last != 0;
}

// For the report: where the wanted kind of token first starts a line.
static size_t likely_end_of_gap(const frontier *now, token wanted, const tokens *seen, bytes got)
{
    for (size_t at = now->first + 1; at <= now->last && at < seen->count; at++) {
        size_t before = seen->items[at - 1].at;
        if (seen->items[at].kind == wanted.kind &&
            memchr(got.data + before, '\n', seen->items[at].at - before))
            return at;
    }
    return now->first;
}

char *compare_loosely(const char *name, bytes expected, bytes got, const list *masks,
                      const list *free_text)
{
    char *roles = keep(oclab_allocate(expected.size + 1, 1));
    mark_roles(roles, expected, masks, MASKED);
    mark_roles(roles, expected, free_text, FREE);
    tokens pattern = split(expected, roles), seen = split(got, NULL);

    frontier now = {keep(oclab_allocate(seen.count + 2, sizeof(bool))), 0, 0};
    now.reached[0] = true;
    for (size_t i = 0; i < pattern.count; i++) {
        if (pattern.items[i].kind == GAP) {
            cross_gap(&now, &seen);
        } else if (!cross_token(&now, pattern.items[i], expected, &seen, got)) {
            size_t at = now.last;
            if (i > 0 && pattern.items[i - 1].kind == GAP)
                at = likely_end_of_gap(&now, pattern.items[i], &seen, got);
            return describe_difference(name, expected, pattern.items[i].at, got, seen.items[at].at);
        }
    }
    if (now.reached[seen.count])
        return NULL;
    return describe_difference(name, expected, expected.size, got, seen.items[now.last].at);
}
