// Recognising a byte order mark, and converting what follows it.
#include <oclab/text.h>

#include <errno.h>
#include <iconv.h>
#include <oclab/input.h>
#include <oclab/memory.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 16 };

typedef struct {
    char bytes[2 * BLOCK]; // a BLOCK of UTF-16 grows by at most half as UTF-8
    size_t start, end;
} backlog;

struct oclab_text {
    int fd;
    bool ended, survives_errors, failed;
    const char *name;
    const char *encoding;
    iconv_t converter;
    unsigned long long converted; // input bytes so far, for messages
    backlog input;                // read, but not yet used
    backlog output;               // converted, but not yet handed out
};

// UTF-32LE comes before UTF-16LE, whose mark is the start of its own.
static const struct {
    const char *encoding, *bytes;
    size_t size;
} marks[] = {
    {"UTF-32LE", "\xFF\xFE\0\0", 4},
    {"UTF-32BE", "\0\0\xFE\xFF", 4},
    {"UTF-16LE", "\xFF\xFE", 2},
    {"UTF-16BE", "\xFE\xFF", 2},
};

// `problem` is a new string.
static void give_up(oclab_text *text, char *problem)
{
    if (!text->survives_errors)
        oclab_fail("%s", problem);
    if (!text->failed)
        oclab_note("%s", problem);
    free(problem);
    text->failed = text->ended = true;
}

static size_t read_bytes(oclab_text *text, void *buffer, size_t capacity)
{
    ssize_t count = text->ended ? 0 : oclab_input_read(text->fd, buffer, capacity);
    if (count > 0)
        return (size_t)count;
    if (count < 0)
        give_up(text, oclab_format("cannot read %s: %s", text->name, strerror(errno)));
    text->ended = true;
    return 0;
}

static size_t take(backlog *from, void *buffer, size_t capacity)
{
    size_t count = from->end - from->start < capacity ? from->end - from->start : capacity;
    memcpy(buffer, from->bytes + from->start, count);
    from->start += count;
    return count;
}

// Reads only while the bytes still match, so a short answer typed at a terminal doesn't block.
static bool starts_with(oclab_text *text, const char *mark, size_t size)
{
    backlog *input = &text->input;
    for (size_t i = 0; i < size; i++) {
        if (i == input->end)
            input->end += read_bytes(text, input->bytes + i, 1);
        if (i == input->end || input->bytes[i] != mark[i])
            return false;
    }
    return true;
}

static oclab_text *open_text(int fd, const char *name, bool raw, bool survives_errors)
{
    oclab_text *text = oclab_allocate(1, sizeof *text);
    text->fd = fd;
    text->name = name;
    text->survives_errors = survives_errors;

    for (size_t i = 0; !raw && i < sizeof marks / sizeof *marks; i++) {
        if (starts_with(text, marks[i].bytes, marks[i].size)) {
            text->encoding = marks[i].encoding;
            text->converted = text->input.start = marks[i].size;
            text->converter = iconv_open("UTF-8", text->encoding);
            if ((ssize_t)text->converter == -1)
                oclab_fail("%s is %s, which this system cannot convert", name, text->encoding);
            break;
        }
    }
    return text;
}

oclab_text *oclab_text_open(int fd, const char *name, bool raw)
{
    return open_text(fd, name, raw, false);
}

oclab_text *oclab_text_open_to_report(int fd, const char *name)
{
    return open_text(fd, name, false, true);
}

bool oclab_text_failed(const oclab_text *text)
{
    return text->failed;
}

const char *oclab_text_encoding(const oclab_text *text)
{
    return text->encoding;
}

// Fills the empty output backlog. Returns false at the end of the text.
static bool convert_more(oclab_text *text)
{
    backlog *input = &text->input;
    for (;;) {
        char *from = input->bytes + input->start;
        char *to = text->output.bytes;
        size_t left = input->end - input->start;
        size_t room = sizeof text->output.bytes;
        bool invalid =
            iconv(text->converter, &from, &left, &to, &room) == (size_t)-1 && errno == EILSEQ;
        text->converted += input->end - input->start - left;
        if (invalid)
            give_up(text,
                    oclab_format("%s starts like %s, but has an invalid character at byte %llu",
                                 text->name, text->encoding, text->converted));

        memmove(input->bytes, from, left); // the start of a character whose end is still to come
        input->start = text->output.start = 0;
        input->end = left;
        text->output.end = (size_t)(to - text->output.bytes);
        if (text->output.end > 0)
            return true;

        input->end += read_bytes(text, input->bytes + left, BLOCK - left);
        if (text->ended && left > 0)
            give_up(text, oclab_format("%s starts like %s, but ends in the middle of a character",
                                       text->name, text->encoding));
        if (text->ended)
            return false;
    }
}

static size_t read_some(oclab_text *text, void *buffer, size_t capacity)
{
    backlog *waiting = text->encoding ? &text->output : &text->input;
    if (waiting->start < waiting->end || (text->encoding && convert_more(text)))
        return take(waiting, buffer, capacity);
    return read_bytes(text, buffer, capacity);
}

static bool has_bytes_ready(const oclab_text *text)
{
    return poll(&(struct pollfd){.fd = text->fd, .events = POLLIN}, 1, 0) > 0;
}

size_t oclab_text_read(oclab_text *text, void *buffer, size_t capacity)
{
    size_t total = 0;
    size_t count;
    do {
        count = read_some(text, (char *)buffer + total, capacity - total);
        total += count;
    } while (count > 0 && total < capacity && has_bytes_ready(text));
    return total;
}

void oclab_text_close(oclab_text *text)
{
    if (text->encoding)
        iconv_close(text->converter);
    free(text);
}
