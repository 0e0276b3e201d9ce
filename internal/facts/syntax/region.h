// A region holds all that tree-sitter allocates for one parse, so that the tree is freed at once and not node by node.
typedef struct ctx_region ctx_region;

// Routes tree-sitter's allocations through regions. Outside one they go to malloc, as before.
void ctx_use_regions(void);
// Returns a new region, from which this thread allocates until it leaves.
ctx_region *ctx_region_enter(void);
void ctx_region_leave(void);
void ctx_region_delete(ctx_region *);
