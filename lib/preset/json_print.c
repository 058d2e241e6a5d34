#include "preset/json.h"

#include "base/text.h"

#include <string.h>

enum { LINE_WIDTH = 110, INDENT = 2, SHORT_TEXT = 8 };

static void print_leaf(const cJSON *leaf, buffer_t *out) {
    char *text = cJSON_PrintUnformatted(leaf);
    buffer_puts(out, text);
    cJSON_free(text);
}

static void print_key(const cJSON *parent, const cJSON *member, buffer_t *out) {
    if (cJSON_IsObject(parent)) {
        print_leaf(&(cJSON){.type = cJSON_String, .valuestring = member->string}, out);
        buffer_puts(out, ": ");
    }
}

// Gives up, and returns false, once `out` has grown past `max_size` bytes.
static bool print_on_one_line(const cJSON *node, size_t max_size, buffer_t *out) {
    if (!cJSON_IsObject(node) && !cJSON_IsArray(node)) {
        print_leaf(node, out);
        return out->size <= max_size;
    }
    buffer_byte(out, cJSON_IsObject(node) ? '{' : '[');
    const cJSON *child;
    cJSON_ArrayForEach (child, node) {
        print_key(node, child, out);
        if (!print_on_one_line(child, max_size, out))
            return false;
        buffer_puts(out, child->next ? ", " : "");
    }
    buffer_byte(out, cJSON_IsObject(node) ? '}' : ']');
    return out->size <= max_size;
}

// The width to allow for a list item that can share a line (a number, a short word or a point); else 0.
static size_t shared_width(const cJSON *node) {
    if (cJSON_IsNumber(node) || (cJSON_IsString(node) && strlen(node->valuestring) <= SHORT_TEXT))
        return SHORT_TEXT;
    size_t width = 0;
    const cJSON *child;
    cJSON_ArrayForEach (child, node) {
        width += 3 * SHORT_TEXT / 2;
        if (child->string || !cJSON_IsNumber(child) || width > LINE_WIDTH / 3)
            return 0;
    }
    return width;
}

// Returns where the new line starts.
static size_t new_line(int depth, buffer_t *out) {
    buffer_printf(out, "\n%*s", depth * INDENT, "");
    return out->size - (size_t)depth * INDENT;
}

static void print_node(const cJSON *node, int depth, size_t line, buffer_t *out) {
    const size_t start = out->size;
    const bool top = depth == 0 && node->child;
    if ((!top && print_on_one_line(node, line + LINE_WIDTH, out)) || !node->child)
        return;
    out->size = start;
    buffer_byte(out, cJSON_IsObject(node) ? '{' : '[');
    const cJSON *child;
    cJSON_ArrayForEach (child, node) {
        const size_t width = child->string || child == node->child ? 0 : shared_width(child);
        if (width > 0 && out->size - line < LINE_WIDTH - width)
            buffer_byte(out, ' ');
        else
            line = new_line(depth + 1, out);
        print_key(node, child, out);
        print_node(child, depth + 1, line, out);
        buffer_puts(out, child->next ? "," : "");
    }
    new_line(depth, out);
    buffer_byte(out, cJSON_IsObject(node) ? '}' : ']');
}

void json_print(const cJSON *tree, buffer_t *out) {
    size_t at = out->size;
    print_node(tree, 0, at, out);
    // A file name or a quoted script may be in another encoding, which JSON cannot hold.
    while ((at += text_valid_utf8((const char *)out->data + at, out->size - at)) < out->size)
        out->data[at] = '?';
    buffer_byte(out, '\n');
}
