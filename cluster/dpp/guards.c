// A declared range is a promise that only the running kernel can test, if the index comes from
// memory or the kernel could not be analysed. Such a parameter is *guarded*: each access through it
// is checked. That works only if we see them all, so the pointer must not be copied or passed on.
// The runtime ignores a declaration that neither the analysis nor a guard confirms.
#include "unit.h"

static bool is_in_doubt(const function *kernel, size_t index, const kernel_summary *summary)
{
    return kernel->parameters[index].unit != UNIT_ALL &&
           (!summary || summary->is_incomplete || is_indexed_by_data(summary, index));
}

static bool is_only_accessed(const function *kernel, const parameter *pointer)
{
    EACH (current, inside(kernel->body))
        if (current->symbol == pointer->name->symbol && !current->is_base_of_access &&
            !is_one_of(current - 1, ". ->"))
            return false;
    return true;
}

static void guard_kernel(unit *source, function *kernel, const kernel_summary *summary)
{
    check_accesses(source, kernel); // nothing is guarded yet, so this only marks the bases
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        parameter *each = &kernel->parameters[i];
        each->is_guarded = is_in_doubt(kernel, i, summary) && is_only_accessed(kernel, each);
        kernel->name->symbol->has_guards |= each->is_guarded;
        source->has_guards |= each->is_guarded;
    }
}

void choose_guards(unit *source, const program_summary *summary)
{
    for (size_t i = 0; i < source->function_count; i++) {
        function *each = &source->functions[i];
        if (each->body && each->name->symbol->is_split_kernel)
            guard_kernel(source, each, summary_of(summary, each->name->text));
    }
}
