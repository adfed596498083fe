uchar one(uchar c, __constant uchar *key)
{
    return (c | 32) >= 'a' && (c | 32) <= 'z' ? key[(c | 32) - 'a'] : c;
}

__kernel void look_up(__global uchar4 *text, __constant uchar *key)
{
    uchar4 c = text[get_global_id(0)];
    text[get_global_id(0)] = (uchar4)(one(c.x, key), one(c.y, key), one(c.z, key), one(c.w, key));
}
