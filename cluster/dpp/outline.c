// Finding the functions and the typedefs, which is all the parsing that the other passes need.
#include "unit.h"

static bool is_attribute(const token *candidate)
{
    return is_one_of(candidate, "__attribute__ __attribute __kernel_exec kernel_exec __typeof__") &&
           is_word(candidate + 1, "(");
}

// What stands before the first name holds for all the names; a star belongs to one.
static void read_typedef(token *keyword)
{
    symbol type = {.is_type_name = true};
    bool has_star = false;
    token *name = NULL;
    for (token *current = keyword + 1; current->kind != EDGE; current = skip(current)) {
        if (is_one_of(current, ", ;") && name) {
            symbol *defined = name->symbol;
            defined->is_type_name = true;
            defined->is_global_type = type.is_global_type;
            defined->is_distributed_type = type.is_distributed_type;
            defined->is_const_type = type.is_const_type;
            defined->is_pointer_type |= type.is_pointer_type || has_star;
            has_star = false;
        }
        if (is_one_of(current, "; } typedef"))
            return;
        has_star |= is_word(current, "*");
        if (current->kind != NAME || is_attribute(current))
            continue;
        name = current;
        const symbol *known = current->symbol;
        type.is_distributed_type |= is_word(current, "__distributed") || known->is_distributed_type;
        type.is_global_type |=
            is_one_of(current, "global __global __distributed") || known->is_global_type;
        type.is_const_type |= known->is_const_type ||
                              (is_word(current, "const") && !has_star && !type.is_pointer_type);
        type.is_pointer_type |= known->is_pointer_type;
    }
}

static token *past_attributes(token *current)
{
    while (is_attribute(current))
        current = skip(current + 1);
    return current;
}

static void add_function(unit *source, size_t *capacity, token *name, bool is_kernel)
{
    token *following = past_attributes(skip(name + 1));
    source->functions =
        oclab_reserve(source->functions, capacity, source->function_count + 1, sizeof(function));
    source->functions[source->function_count++] =
        (function){name, name + 1, .body = is_word(following, "{") ? following : NULL};
    name->symbol->is_function = true;
    name->symbol->is_kernel |= is_kernel;
}

static void note_file_scope(span tokens)
{
    EACH (current, tokens)
        if (current->kind == NAME)
            current->symbol->is_at_file_scope = true;
}

bool find_functions(unit *source)
{
    EACH (current, all_tokens(source))
        if (is_word(current, "typedef"))
            read_typedef(current);

    size_t capacity = 0;
    bool is_kernel = false, may_be_function = true;
    for (token *current = source->tokens + 1, *next; current->kind != EDGE; current = next) {
        next = skip(current);
        is_kernel |= is_one_of(current, "kernel __kernel kernel_exec __kernel_exec");
        may_be_function &= !is_one_of(current, "= typedef");
        bool has_list = current->kind == NAME && is_word(next, "(") && !is_attribute(current) &&
                        !is_type_word(current);
        if (!has_list || !may_be_function) {
            note_file_scope((span){current, next});
        } else {
            add_function(source, &capacity, current, is_kernel);
            token *body = source->functions[source->function_count - 1].body;
            next = skip(body ? body : next);
        }
        if (is_word(current, ";") || (has_list && is_word(next - 1, "}"))) {
            is_kernel = false;
            may_be_function = true;
        }
    }

    for (size_t i = 0; i < source->function_count; i++)
        if (source->functions[i].name->symbol->is_kernel &&
            !read_parameters(source, &source->functions[i]))
            return false;
    return true;
}
