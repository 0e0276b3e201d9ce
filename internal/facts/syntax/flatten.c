// Parses with the tree-sitter runtime and copies the tree out in one call,
// which costs a quarter of driving a cursor from Go.

#include "flatten.h"

#include <stddef.h>

// The part of tree-sitter's C interface that is used here. The runtime itself
// is linked in by its Go package, whose headers cgo cannot include.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// Returns the tree, or NULL if time ran out. It shares what it can with old, which may be NULL.
void *ctx_parse(const void *language, const void *old, const char *src, uint32_t len, uint64_t timeout_micros) {
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  void *tree = ts_parser_parse_string(parser, old, len ? src : "", len);
  ts_parser_delete(parser);
  return tree;
}

uint32_t ctx_count(const void *tree) { return ts_node_descendant_count(ts_tree_root_node(tree)); }

bool ctx_has_error(const void *tree) { return ts_node_has_error(ts_tree_root_node(tree)); }

static int walk(TSTreeCursor *cursor, ctx_node *out, uint32_t count, uint32_t max_depth) {
  int32_t n = 0, parent = -1, prev = -1;
  uint32_t depth = 0;
  while ((uint32_t)n < count && depth <= max_depth) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    out[n] = (ctx_node){
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = parent,
        .prev = prev,
        .symbol = ts_node_symbol(node),
        .field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
        .flags = (ts_node_is_named(node) ? CTX_NAMED : 0) | (ts_node_is_missing(node) ? CTX_MISSING : 0) |
                 (ts_node_is_extra(node) ? CTX_EXTRA : 0),
    };
    prev = n++;
    if (ts_tree_cursor_goto_first_child(cursor)) {
      parent = prev, prev = -1, depth++;
      continue;
    }
    for (out[prev].after = n; !ts_tree_cursor_goto_next_sibling(cursor); out[prev].after = n) {
      if (!ts_tree_cursor_goto_parent(cursor)) return n;
      prev = parent, parent = out[prev].parent, depth--;
    }
  }
  return -1;
}

// Fills out, and returns the number of nodes or -1 if they nest too deeply.
int ctx_flatten(const void *tree, ctx_node *out, uint32_t count, uint32_t max_depth) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  int n = walk(&cursor, out, count, max_depth);
  ts_tree_cursor_delete(&cursor);
  return n;
}
