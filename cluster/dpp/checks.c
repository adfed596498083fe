// The checking mode. Each access through a global pointer goes through oclab_check(), which
// compares its address with what this work-item declared. A wrong access is noted, and sent to
// scratch memory.
#include "unit.h"

#include <string.h>

typedef struct {
    unit *source;
    const function *checked;
} scope;

static bool names_global_memory(const token *candidate)
{
    return candidate->kind == NAME && (is_one_of(candidate, "global __global __distributed") ||
                                       candidate->symbol->is_global_type);
}

// After `global int`, the names in `*a = x, *b;` are pointers. A parameter list has one a type.
static void note_declarators(const function *owner, token *keyword, bool is_parameter)
{
    int typedef_stars = keyword->symbol->is_pointer_type, stars = typedef_stars;
    for (token *next = keyword + 1; next->kind != EDGE && !is_one_of(next, "; ) ] }");
         next = skip(next)) {
        stars += is_word(next, "*");
        if (is_word(next, "(") && is_word(next + 1, "*") && stars++ == 0) // (*rows)[4]
            next += 2;
        if (next->kind != NAME || is_type_word(next) || is_one_of(next - 1, "struct union enum") ||
            is_one_of(next, "restrict __restrict __restrict__"))
            continue;
        bool is_array = is_word(next + 1, "[");
        next->is_declarator = true;
        if (is_array ? is_parameter && stars == 0 : stars == 1)
            next->symbol->global_pointer_in = owner;
        while (next->kind != EDGE && !is_one_of(next, ", ; ) ] }"))
            next = skip(next);
        if (is_parameter || !is_word(next, ","))
            return;
        stars = typedef_stars;
    }
}

static bool ends_operand(const token *last)
{
    if (last->kind == NAME)
        return !is_one_of(last, "return else do sizeof");
    if (is_word(last, ")")) // unless it ends a cast or a condition
        return !is_one_of(last->partner - 1, "if while for") &&
               (!is_type_word(last->partner + 1) || is_word(last->partner - 1, "sizeof"));
    return last->kind == LITERAL || is_one_of(last, "] ++ --");
}

static bool is_unary(const token *candidate, const char *text)
{
    return is_word(candidate, text) && !ends_operand(candidate - 1);
}

// Taking an element's address is no access: &p[i], or &(p[i]).
static bool is_under_ampersand(const token *first)
{
    while (is_word(first - 1, "("))
        first--;
    return is_unary(first - 1, "&");
}

static bool is_pointer_name(scope in, const token *candidate)
{
    return candidate->kind == NAME && candidate->symbol->global_pointer_in == in.checked &&
           !candidate->is_declarator && !is_type_word(candidate - 1) &&
           !is_one_of(candidate - 1, ". ->");
}

static bool is_call_list(const token *opening)
{
    return is_word(opening, "(") && opening[-1].kind == NAME && ends_operand(opening - 1);
}

// Whether the expression is an address made from a global pointer: p + 1 and &p[1], but not p[1].
static bool is_address(scope in, span expression)
{
    for (token *current = expression.first; current < expression.end; current++) {
        if (is_word(current, "[") || is_call_list(current) ||
            (is_word(current, "(") && is_unary(current - 1, "*") && current > expression.first))
            current = current->partner;
        else if (is_pointer_name(in, current) &&
                 (is_one_of(current + 1, "[ ->")
                      ? is_under_ampersand(current)
                      : current == expression.first || !is_unary(current - 1, "*")))
            return true;
    }
    return false;
}

// Compilers warn of an increment inside sizeof.
static const char *for_its_type(scope in, span pointer)
{
    if (pointer.end - pointer.first == 2 && is_one_of(pointer.first, "++ --"))
        pointer.first++;
    if (pointer.end - pointer.first == 2 && is_one_of(pointer.end - 1, "++ --"))
        pointer.end--;
    return render_span(in.source, pointer);
}

static const char *check_start(scope in, span pointer)
{
    return TEXT(in.source, "(__typeof__(&*(%s)))oclab_check(oclab_allowed, oclab_report, ",
                for_its_type(in, pointer));
}

static const char *check_end(scope in, span pointer, long count)
{
    return TEXT(in.source, ", %ld * sizeof *(%s), %ld)", count, for_its_type(in, pointer),
                pointer.first->output_line);
}

static void check_pointer(scope in, span pointer)
{
    add_before(in.source, pointer.first, TEXT(in.source, "(%s", check_start(in, pointer)));
    add_after(in.source, pointer.end - 1, TEXT(in.source, "%s)", check_end(in, pointer, 1)));
}

// p[i], (p + 1)[i] and p->member
static void check_postfix(scope in, token *operator)
{
    span pointer = {is_word(operator- 1, ")") ? operator[-1].partner : operator- 1, operator};
    bool is_global = pointer.first + 1 == operator
                         ? is_pointer_name(in, pointer.first)
                         : !is_call_list(pointer.first) && is_address(in, inside(pointer.first));
    if (!is_global || is_under_ampersand(pointer.first))
        return;
    if (is_word(operator, "->")) {
        check_pointer(in, pointer);
        return;
    }
    add_before(in.source, pointer.first, TEXT(in.source, "(*%s&", check_start(in, pointer)));
    add_after(in.source, operator->partner, TEXT(in.source, "%s)", check_end(in, pointer, 1)));
}

// *p, *p++, *(p + i) and *(global int *)&p[i]
static void check_star(scope in, token *star)
{
    token *last = star + 1;
    while (is_one_of(last, "& ++ --") || (is_word(last, "(") && is_type_word(last + 1)))
        last = skip(last);
    if (last->kind != NAME && !is_word(last, "("))
        return;
    last = skip(last);
    while (is_one_of(last, "[ ( . -> ++ --") && last[1].kind != EDGE)
        last = is_one_of(last, ". ->") && last[1].kind == NAME ? last + 2 : skip(last);

    span pointer = {star + 1, last};
    bool is_element = !is_word(star + 1, "(") && is_word(last - 1, "]") && !is_word(star + 1, "&");
    if (is_element || is_under_ampersand(star))
        return;
    if (is_address(in,
                   is_word(star + 1, "(") && skip(star + 1) == last ? inside(star + 1) : pointer))
        check_pointer(in, pointer);
}

// vload4(i, p) becomes vload4(0, check(4 * (i) + (p))), and vstore4 likewise.
static void check_vector_call(scope in, token *name, bool is_store)
{
    span list = inside(name + 1);
    span index =
        next_item(is_store ? next_item(list.first, list.end).end + 1 : list.first, list.end);
    span pointer = {index.end + 1, list.end};
    if (index.first >= index.end || pointer.first >= pointer.end || !is_address(in, pointer))
        return;
    long width = strtol(name->text + strcspn(name->text, "123456789"), NULL, 10);
    long count = width > 0 ? width : 1,
         stride = count == 3 && strstr(name->text, "a_half") ? 4 : count;
    add_after(in.source, index.first - 1,
              TEXT(in.source, "0, %s%ld * (", check_start(in, pointer), stride));
    index.end->is_dropped = true;
    add_after(in.source, index.end, ") + (");
    add_before(in.source, list.end, TEXT(in.source, ")%s", check_end(in, pointer, count)));
}

static void check_call(scope in, token *name)
{
    span first = next_item(name + 2, name[1].partner);
    if (strstr(name->text, "vload") == name->text || strstr(name->text, "vstore") == name->text)
        check_vector_call(in, name, name->text[1] == 's');
    else if (strstr(name->text, "atom") == name->text && is_address(in, first))
        check_pointer(in, first);
    else if (is_one_of(name, "fract frexp modf sincos lgamma_r") && first.end < name[1].partner &&
             is_address(in, (span){first.end + 1, name[1].partner}))
        check_pointer(in, (span){first.end + 1, name[1].partner});
}

void check_accesses(unit *source, const function *checked)
{
    scope in = {source, checked};
    EACH (current, inside(checked->list))
        if (names_global_memory(current))
            note_declarators(checked, current, true);

    EACH (current, inside(checked->body)) {
        if (names_global_memory(current))
            note_declarators(checked, current, false);
        else if (is_one_of(current, "[ ->"))
            check_postfix(in, current);
        else if (is_unary(current, "*"))
            check_star(in, current);
        else if (is_call_list(current + 1) && !current->symbol->is_function)
            check_call(in, current);
    }
}

const char *allowed_ranges(unit *source, const function *kernel)
{
    const char *list = "";
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const parameter *each = &kernel->parameters[i];
        const char *name = each->is_global ? each->name->text : NULL;
        if (name)
            list = TEXT(
                source,
                "%soclab_allow(oclab_launch, oclab_report, %zu, %s, sizeof *%s, %d, (%s), (%s)), ",
                list, i, name, name, each->unit, count_text(source, each), halo_text(source, each));
    }
    return TEXT(source, " const ulong4 oclab_allowed[] = {%s(ulong4)0};", list);
}

// Names are matched without regard to scope, so a pointer to other memory may come here too.
#define CHECK_FOR(space)                                                                           \
    "__attribute__((overloadable)) " space                                                         \
    " void *oclab_check(const ulong4 *allowed, global long *report, const volatile " space         \
    " void *pointer, ulong size, long line)"
#define PASS_FOR(space) CHECK_FOR(space) " { return (" space " void *)pointer; } "

void print_check_declarations(FILE *out)
{
    fputs("ulong4 oclab_allow(ulong8, global long *, long, const volatile global void *, long, "
          "int, long, long); " CHECK_FOR("global") "; " PASS_FOR("local") PASS_FOR("private")
              PASS_FOR("constant"),
          out);
}

// The numbers 1 to 3 are range_unit's, and the indices into the report are range_report's.
void print_check_definitions(FILE *out)
{
    fputs("\n// What this work-item may touch through one parameter:\n"
          "// (first address, end address, the buffer's address, element size * 256 + parameter).\n"
          "ulong4 oclab_allow(ulong8 launch, global long *report, long parameter,\n"
          "                   const volatile global void *buffer, long element, int unit, long "
          "count,\n"
          "                   long halo)\n"
          "{\n"
          "    long size = report[8 + parameter], index = 0;\n"
          "    for (int d = get_work_dim() - 1; d >= 0; d--)\n"
          "        index = unit == 3 ? index * oclab_num_groups(launch, d) + "
          "oclab_group_id(launch, d)\n"
          "                          : index * oclab_global_size(launch, d) + get_global_id(d);\n"
          "    if (unit == 2)\n"
          "        index = get_global_id(get_work_dim() - 1);\n"
          "    long2 ends = (long2)(index * count - halo, (index + 1) * count + halo) * element;\n"
          "    ends = unit ? clamp(ends, 0L, size) : (long2)(0, size);\n"
          "    return (ulong4)((ulong)buffer + as_ulong2(ends), (ulong)buffer, element * 256 + "
          "parameter);\n"
          "}\n\n",
          out);
    fprintf(out,
            "__attribute__((overloadable))\n"
            "global void *oclab_check(const ulong4 *allowed, global long *report,\n"
            "                         const volatile global void *pointer, ulong size, long line)\n"
            "{\n"
            "    ulong address = (ulong)pointer;\n"
            "    if (!allowed)\n"
            "        return (global void *)pointer;\n"
            "    ulong4 nearest = *allowed;\n"
            "    for (ulong least = ULONG_MAX; allowed->w; allowed++) {\n"
            "        if (address >= allowed->x && address < allowed->y && size <= allowed->y - "
            "address)\n"
            "            return (global void *)pointer;\n"
            "        ulong distance = address < allowed->x ? allowed->x - address\n"
            "                                              : sub_sat(address, allowed->y);\n"
            "        if (distance < least)\n"
            "            least = distance, nearest = *allowed;\n"
            "    }\n"
            "    if (atomic_xchg((global int *)report, 1) == 0) {\n"
            "        report[1] = line;\n"
            "        report[2] = nearest.w %% 256;\n"
            "        report[3] = (long)(address - nearest.z) / (long)(nearest.w / 256);\n"
            "        for (int d = 0; d < 3; d++)\n"
            "            report[4 + d] = get_global_id(d);\n"
            "    }\n"
            "    return size <= %d ? (global char *)report + %d : (global char *)pointer;\n"
            "}\n",
            SCRATCH_SIZE, SCRATCH_OFFSET);
}
