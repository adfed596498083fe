// A program's description as --help text, as a man page and as a completion for bash.
#ifndef OCLAB_HELP_H
#define OCLAB_HELP_H

#include <oclab/cli.h>

// As in --list-devices[=long].
static inline bool oclab_value_is_optional(const oclab_option *option)
{
    return option->argument && option->argument[0] == '[' && option->argument[1] == '=';
}

// `options` holds every option of the program, and ends with {0}.
void oclab_print_help(const oclab_program *program, const oclab_option *options);
void oclab_print_man_page(const oclab_program *program, const oclab_option *options);
void oclab_print_completion(const oclab_program *program, const oclab_option *options);

#endif
