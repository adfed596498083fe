#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char cells[] = "         ";

static void show(void)
{
    for (int i = 0; i < 9; i += 3)
        printf("| %c | %c | %c |\n", cells[i], cells[i + 1], cells[i + 2]);
}

static int has_won(char mark)
{
    for (const char *line = "012345678036147258048246"; *line; line += 3)
        if (cells[line[0] - '0'] == mark && cells[line[1] - '0'] == mark &&
            cells[line[2] - '0'] == mark)
            return 1;
    return 0;
}

static const char *parse(char *text, long *cell)
{
    char *end;
    text += strspn(text, " ");
    if (*text != '(')
        return "Missing left paren";
    if (!strchr(text, ','))
        return "Missing middle comma";
    long row = strtol(text + 1, &end, 10);
    if (end == text + 1 || *(text = end + strspn(end, " ")) != ',')
        return "xIndex not a number";
    if (!strchr(text, ')'))
        return "Missing right paren";
    long column = strtol(text + 1, &end, 10);
    if (end == text + 1 || *(text = end + strspn(end, " ")) != ')')
        return "yIndex not a number";
    if (text[1 + strspn(text + 1, " \n")])
        return "Extra characters after right paren";
    *cell = 3 * row + column;
    return row < 0 || row > 2 || column < 0 || column > 2 || cells[*cell] != ' '
               ? "Invalid position"
               : NULL;
}

int main(void)
{
    char line[999];
    show();
    for (int moves = 0; moves < 9;) {
        printf("Your turn, player %d: ", moves % 2 + 1);
        if (!fgets(line, sizeof line, stdin))
            return 0;
        long cell = 0;
        const char *problem = parse(line, &cell);
        if (problem) {
            fprintf(stderr, "%s!\n", problem);
            continue;
        }
        cells[cell] = "XO"[moves % 2];
        show();
        if (has_won(cells[cell])) {
            printf("Player %d won.\n", moves % 2 + 1);
            return 0;
        }
        moves++;
    }
    puts("It's a tie.");
    return 0;
}
