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

void *ctx_parse(const void *language, const char *src, uint32_t len, uint64_t timeout_micros, uint32_t *count);
int ctx_flatten(void *tree, ctx_node *out, uint32_t count, uint32_t max_depth);

uint32_t ts_language_symbol_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
