// Writes the text in rows and reads it off by columns. No range describes where a work-item writes,
// so `columns` declares none. Where the devices' parts of it overlap, what they changed is merged.
kernel void transpose(__distributed const uchar *text __reads(own), __distributed uchar *columns,
                      ulong size, ulong width)
{
    ulong i = get_global_id(0);
    if (i >= size)
        return;
    ulong row = i / width, column = i % width;
    ulong longer_columns = min(column, size % width); // those before it that reach the last row
    columns[column * (size / width) + longer_columns + row] = text[i];
}
