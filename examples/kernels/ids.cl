// Each work-item notes which work-group it is in, and its place in that group.
kernel void ids(uint count, global uint *group, global uint *place)
{
    size_t i = get_global_id(0);
    if (i < count) {
        group[i] = get_group_id(0);
        place[i] = get_local_id(0);
    }
}
