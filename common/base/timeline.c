#include "timeline_row.h"

#include <oclab/memory.h>
#include <stdio.h>
#include <stdlib.h>

enum { LABEL_WIDTH = 12, COLUMNS = 64 };

static void add_row(oclab_timeline *timeline, timeline_row row)
{
    timeline->rows =
        oclab_reserve(timeline->rows, &timeline->capacity, timeline->count + 1, sizeof row);
    timeline->rows[timeline->count++] = row;
}

void oclab_timeline_heading(oclab_timeline *timeline, char *text)
{
    add_row(timeline, (timeline_row){.text = text, .is_heading = true});
}

void oclab_timeline_row(oclab_timeline *timeline, char *label)
{
    add_row(timeline, (timeline_row){.text = label});
}

void oclab_timeline_bar(oclab_timeline *timeline, oclab_bar bar)
{
    timeline_row *row = &timeline->rows[timeline->count - 1];
    row->bars = oclab_reserve(row->bars, &row->capacity, row->count + 1, sizeof bar);
    row->bars[row->count++] = bar;
}

double oclab_timeline_end(const oclab_timeline *timeline)
{
    double end = 1e-9;
    for (const timeline_row *row = timeline->rows; row < timeline->rows + timeline->count; row++)
        for (size_t i = 0; i < row->count; i++)
            end = row->bars[i].end > end ? row->bars[i].end : end;
    return end;
}

static void print_row(const timeline_row *row, double seconds_per_column)
{
    char cells[COLUMNS + 1];
    snprintf(cells, sizeof cells, "%*s", COLUMNS, "");
    for (size_t i = 0; i < row->count; i++) {
        int first = (int)(row->bars[i].start / seconds_per_column + 0.5);
        int end = (int)(row->bars[i].end / seconds_per_column + 0.5);
        if (first == end) // the briefest work still shows
            first = (end = first < COLUMNS ? first + 1 : COLUMNS) - 1;
        for (int column = first < 0 ? 0 : first; column < end && column < COLUMNS; column++)
            cells[column] = row->bars[i].mark;
    }
    printf("  %-*s|%s|\n", LABEL_WIDTH - 2, row->text, cells);
}

void oclab_timeline_print(const oclab_timeline *timeline)
{
    double end = oclab_timeline_end(timeline);
    for (size_t i = 0; i < timeline->count; i++) {
        if (timeline->rows[i].is_heading)
            puts(timeline->rows[i].text);
        else
            print_row(&timeline->rows[i], end / COLUMNS);
    }
    printf("%*s0%*.1f ms\n", LABEL_WIDTH, "", COLUMNS - 2, 1e3 * end);
}

void oclab_timeline_free(oclab_timeline *timeline)
{
    for (size_t i = 0; i < timeline->count; i++) {
        free(timeline->rows[i].text);
        free(timeline->rows[i].bars);
    }
    free(timeline->rows);
    *timeline = (oclab_timeline){0};
}
