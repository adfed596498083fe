// task2b's shift cipher, in place. Each work-item touches its own element and no other, so each
// node works on the text that it holds, and nothing crosses the network.
kernel void shift_letters(__distributed uchar16 *text __writes(own), int shift)
{
    size_t id = get_global_id(0);
    uchar16 letter = (text[id] | (uchar)0x20) - (uchar)'a';
    uchar16 moved = (letter + (uchar)shift) % (uchar)26;
    text[id] = select(text[id], moved + (uchar)'A', letter < (uchar)26);
}
