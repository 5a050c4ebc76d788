/*
 * Marks for what runs, and what is read, on the game's threads in every frame. After a frame the
 * caches hold nothing of the layer, and each page costs a miss. The marks put these side by side.
 */
#ifndef FRAMETAIL_LAYER_EACH_FRAME_H
#define FRAMETAIL_LAYER_EACH_FRAME_H

#define RUNS_EACH_FRAME __attribute__((hot))
/* For small variables, which would otherwise lie between the large buffers. */
#define USED_EACH_FRAME __attribute__((section(".data")))

#endif
