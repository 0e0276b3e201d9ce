#include <stdbool.h>
#include <stdint.h>

// One syntax node. A tree is an array of these in document order, so a node's
// descendants are the entries between it and `after`.
typedef struct {
  uint32_t start, end;
  int32_t parent, prev, after;
  uint16_t symbol;
  uint8_t field, flags;
} ctx_node;

enum { CTX_NAMED = 1, CTX_MISSING = 2, CTX_EXTRA = 4 };

void *ctx_parse(const void *language, const void *old, const char *src, uint32_t len, uint64_t timeout_micros);
uint32_t ctx_count(const void *tree);
bool ctx_has_error(const void *tree);
int ctx_flatten(const void *tree, ctx_node *out, uint32_t count, uint32_t max_depth);

typedef struct { uint32_t row, column; } TSPoint;
typedef struct {
  uint32_t start_byte, old_end_byte, new_end_byte;
  TSPoint start_point, old_end_point, new_end_point;
} TSInputEdit;

void *ts_tree_copy(const void *tree);
void ts_tree_edit(void *tree, const TSInputEdit *edit);
void ts_tree_delete(void *tree);
uint32_t ts_language_symbol_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
