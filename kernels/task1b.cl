// Each work-item builds four int8s and stores them side by side: v, v1, v2 and results.
kernel void select_vectors(global const int4 *input1, global const int *input2, global int *output)
{
    size_t id = get_global_id(0);

    int8 v = (int8)(input1[2 * id], input1[2 * id + 1]);
    int8 v1 = vload8(0, input2); // the offset counts whole vectors
    int8 v2 = vload8(1, input2);

    // Comparing vectors gives a vector: -1 in each element where it holds, 0 in the others.
    int8 is_large = v > 17;
    int8 results;
    if (any(is_large))
        results = select(v2, v1, is_large); // the second argument is the one for "true"
    else
        results = (int8)(v1.lo, v2.lo);

    vstore8(v, 4 * id, output);
    vstore8(v1, 4 * id + 1, output);
    vstore8(v2, 4 * id + 2, output);
    vstore8(results, 4 * id + 3, output);
}
