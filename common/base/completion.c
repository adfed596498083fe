// A script that has bash complete a program's options. For anything else, bash offers files.
#include "help.h"

#include <stdio.h>

void oclab_print_completion(const oclab_program *program, const oclab_option *options)
{
    printf("_%s_options() {\n", program->name);
    fputs("    [[ $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W '", stdout);
    for (const oclab_option *option = options; option->name; option++)
        printf("%s--%s", option == options ? "" : " ", option->name);
    puts("' -- \"$2\")\n}");
    printf("complete -o default -o bashdefault -F _%s_options %s\n", program->name, program->name);
}
