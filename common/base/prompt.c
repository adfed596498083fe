#include <oclab/prompt.h>

#include <oclab/message.h>
#include <oclab/number.h>
#include <oclab/text.h>
#include <unistd.h>

enum { LONGEST_ANSWER = 1000 };

long long oclab_ask_integer(const char *given, const char *prompt, long long min, long long max)
{
    if (given)
        return oclab_integer("the argument", given, min, max);

    fputs(prompt, stdout);
    oclab_flush();

    char answer[LONGEST_ANSWER + 2];
    FILE *input = oclab_text_stream("-");
    setvbuf(input, NULL, _IONBF, 0); // what follows the answer is someone else's to read
    oclab_line_status status = oclab_read_line(input, answer, sizeof answer);
    fclose(input);
    if (!isatty(STDIN_FILENO) || status == OCLAB_LINE_END_OF_INPUT)
        putchar('\n');
    oclab_flush();

    if (status == OCLAB_LINE_END_OF_INPUT)
        oclab_fail("end of input: expected a whole number");
    if (status == OCLAB_LINE_CUT)
        oclab_fail("the answer is too long: the limit is %d characters", LONGEST_ANSWER);
    return oclab_integer("the answer", answer, min, max);
}
