#include "region.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// A block's class is its size in words up to SMALL_WORDS, and past that SMALL_WORDS plus the size's logarithm.
// The word before a block holds its class, and a free block's first word the next free one of that class.
typedef uint64_t word;
enum { SMALL_WORDS = 64, CLASSES = SMALL_WORDS + 64, CHUNK_WORDS = 8 << 10 };

typedef struct chunk {
  struct chunk *next;
  word words[];
} chunk;

struct ctx_region {
  chunk *chunks;
  word *unused;
  size_t unused_words;
  void *free[CLASSES];
};

static _Thread_local ctx_region *current;

// tree-sitter cannot go on without memory.
static void *must(void *allocated, size_t size) {
  if (!allocated && size) abort();
  return allocated;
}

static size_t class_of(size_t size) {
  size_t words = (size + sizeof(word) - 1) / sizeof(word);
  if (words <= SMALL_WORDS) return words ? words : 1;
  return SMALL_WORDS + 64 - __builtin_clzll(words - 1);
}

static size_t words_of(size_t class) { return class <= SMALL_WORDS ? class : (size_t)1 << (class - SMALL_WORDS); }

static word *add_chunk(ctx_region *r, size_t words) {
  chunk *c = must(malloc(sizeof(chunk) + words * sizeof(word)), 1);
  c->next = r->chunks, r->chunks = c;
  return c->words;
}

static word *carve(ctx_region *r, size_t words) {
  if (words > CHUNK_WORDS / 8) return add_chunk(r, words);
  if (words > r->unused_words) r->unused = add_chunk(r, CHUNK_WORDS), r->unused_words = CHUNK_WORDS;
  r->unused += words, r->unused_words -= words;
  return r->unused - words;
}

static void *region_malloc(size_t size) {
  ctx_region *r = current;
  if (!r) return must(malloc(size), size);
  size_t class = class_of(size);
  void **block = r->free[class];
  if (block) {
    r->free[class] = *block;
    return block;
  }
  word *header = carve(r, 1 + words_of(class));
  *header = class;
  return header + 1;
}

static void region_free(void *block) {
  ctx_region *r = current;
  if (!r) {
    free(block);
  } else if (block) {
    word class = ((word *)block)[-1];
    *(void **)block = r->free[class], r->free[class] = block;
  }
}

static void *region_calloc(size_t count, size_t size) {
  if (!current) return must(calloc(count, size), count && size);
  return memset(region_malloc(count * size), 0, count * size);
}

static void *region_realloc(void *block, size_t size) {
  if (!current) return must(realloc(block, size), size);
  if (!block) return region_malloc(size);
  size_t had = words_of(((word *)block)[-1]) * sizeof(word);
  if (size <= had) return block;
  void *larger = memcpy(region_malloc(size), block, had);
  region_free(block);
  return larger;
}

void ctx_use_regions(void) { ts_set_allocator(region_malloc, region_calloc, region_realloc, region_free); }

ctx_region *ctx_region_enter(void) { return current = must(calloc(1, sizeof(ctx_region)), 1); }

void ctx_region_leave(void) { current = NULL; }

void ctx_region_delete(ctx_region *r) {
  for (chunk *c = r->chunks, *next; c; c = next) {
    next = c->next;
    free(c);
  }
  free(r);
}
