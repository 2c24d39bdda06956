/* Blend2D through its C API, which unlike its Python one can be held to AVX2, use threads, and draw a list in one
 * call. Its wheel has the library but no headers, so the few functions that are needed are declared here. */

#include <stdint.h>
#include <stdlib.h>

typedef struct { uint64_t words[2]; } Object;
typedef struct { uint32_t flags, threads, cpu_features, rest[5]; } CreateInfo;
typedef struct { int x, y; } Point;

enum { READ_AND_WRITE = 3, PATTERN_QUALITY = 2, ASSIGN = 1, UP_TO_AVX2 = 0x7F };
enum { OWN_JIT = 0x02000000, OVERRIDE_CPU = 0x08000000 };
static const uint32_t SYNC = 0x80000000;

int blImageInitAsFromData(Object *, int width, int height, int format, void *, intptr_t pitch, int, void *, void *);
int blContextInitAs(Object *, Object *image, const CreateInfo *);
int blContextSetCompOp(Object *, int);
int blContextSetHint(Object *, int, int);
int blContextApplyTransformOp(Object *, int, const double *matrix);
int blContextBlitImageI(Object *, const Point *, const Object *image, const void *area);
int blContextFlush(Object *, uint32_t);
int blContextDestroy(Object *);

Object *new_image(int width, int height, int format, void *pixels, intptr_t pitch) {
    Object *image = malloc(sizeof *image);
    return blImageInitAsFromData(image, width, height, format, pixels, pitch, READ_AND_WRITE, 0, 0) ? 0 : image;
}

Object *new_context(Object *image, int operator, int linear, int threads, int only_avx2) {
    Object *context = malloc(sizeof *context);
    CreateInfo info = {only_avx2 ? OWN_JIT | OVERRIDE_CPU : 0, threads, UP_TO_AVX2};
    int failed = blContextInitAs(context, image, &info) || blContextSetCompOp(context, operator) ||
                 blContextSetHint(context, PATTERN_QUALITY, linear);
    return failed ? 0 : context;
}

void end_context(Object *context) {
    blContextDestroy(context);
    free(context);
}

/* Each image at its point or, if there are matrices, through its six numbers. */
int draw(Object *context, int count, Object **images, const Point *points, const double *matrices) {
    int failed = 0;
    for (int i = 0; i < count; i++) {
        if (matrices) failed |= blContextApplyTransformOp(context, ASSIGN, matrices + 6 * i);
        failed |= blContextBlitImageI(context, points + i, images[i], 0);
    }
    return failed | blContextFlush(context, SYNC);
}
