// For the pictures that oclab draws as SVG.
#ifndef OCLAB_XML_H
#define OCLAB_XML_H

#include <stdio.h>

// Prints text so that it stays text between two tags.
void oclab_print_xml_text(FILE *xml, const char *text);

#endif
