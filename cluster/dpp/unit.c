// Looking at tokens, editing them, and turning them back into text.
#include "unit.h"

#include <search.h>
#include <string.h>

enum { LONGEST_GAP = 100000 }; // a #line can ask for any

void *own(unit *source, void *memory)
{
    source->owned = oclab_reserve(source->owned, &source->owned_capacity, source->owned_count + 1,
                                  sizeof memory);
    return source->owned[source->owned_count++] = memory;
}

bool refuse(unit *source, const token *at, const char *reason)
{
    if (!source->error)
        source->error = oclab_format("%s:%ld: error: %s\n", at->file, at->line, reason);
    return false;
}

void free_unit(unit *source)
{
    tdestroy(source->symbols, free);
    for (size_t i = 0; i < source->owned_count; i++)
        free(source->owned[i]);
    free(source->owned);
    free(source->tokens);
    free(source->functions);
}

bool is_word(const token *candidate, const char *text)
{
    return strcmp(candidate->text, text) == 0;
}

static bool is_listed(const char *text, size_t length, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == length && strncmp(words, text, size) == 0)
            return true;
    }
    return false;
}

bool is_one_of(const token *candidate, const char *words)
{
    return is_listed(candidate->text, strlen(candidate->text), words);
}

bool is_type_word(const token *candidate)
{
    const char *text = candidate->text;
    size_t stem = strcspn(text, "0123456789");
    bool has_width = !text[stem] || is_listed(text + stem, strlen(text + stem), "2 3 4 8 16");
    return candidate->kind == NAME &&
           (candidate->symbol->is_type_name ||
            is_one_of(candidate,
                      "void bool size_t ptrdiff_t signed unsigned struct union enum const "
                      "volatile global __global __distributed") ||
            (has_width &&
             is_listed(text, stem,
                       "char uchar short ushort int uint long ulong half float double")));
}

span inside(token *opening)
{
    return (span){opening + 1, opening->partner};
}

span all_tokens(const unit *source)
{
    return (span){source->tokens + 1, source->tokens + source->token_count - 1};
}

token *skip(token *current)
{
    return (current->partner && current->partner > current ? current->partner : current) + 1;
}

span next_item(token *first, token *end)
{
    token *last = first;
    while (last < end && !is_word(last, ","))
        last = skip(last);
    return (span){first, last};
}

void add_before(unit *source, token *at, const char *text)
{
    at->before = at->before ? TEXT(source, "%s%s", at->before, text) : text;
}

void add_after(unit *source, token *at, const char *text)
{
    at->after = at->after ? TEXT(source, "%s%s", text, at->after) : text;
}

static const char *text_of(const token *shown)
{
    return shown->replacement ? shown->replacement : shown->text;
}

static bool is_apart(const token *shown)
{
    return shown->indent > 0 || shown->line != shown[-1].line || shown->file != shown[-1].file;
}

const char *render_span(unit *source, span tokens)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    EACH (shown, tokens)
        if (*text_of(shown))
            fprintf(out, "%s%s", ftell(out) > 0 && is_apart(shown) ? " " : "", text_of(shown));
    fclose(out);
    return own(source, text);
}

void render_unit(FILE *out, const unit *source)
{
    long line = 1, room_for_gaps = LONGEST_GAP;
    EACH (shown, all_tokens(source)) {
        bool starts_line = shown->output_line > line;
        for (long gap = 0; line + gap < shown->output_line && (!gap || room_for_gaps-- > 0); gap++)
            fputc('\n', out);
        if (starts_line)
            line = shown->output_line;

        const char *text = shown->is_dropped ? "" : text_of(shown);
        if (*text || shown->before)
            fprintf(out, "%*s", starts_line ? (int)shown->indent : is_apart(shown), "");
        else if (shown[1].kind == NAME && !shown[1].is_dropped && !is_apart(shown + 1))
            fputc(' ', out);
        fprintf(out, "%s%s%s", shown->before ? shown->before : "", text,
                shown->after ? shown->after : "");
    }
    fputc('\n', out);
}
