/*
 * The log that frametail's Vulkan layer writes, and how a launch turns the layer on.
 * frametail-formats(5) describes the lines.
 */
#ifndef FRAMETAIL_LAYER_LOG_FORMAT_H
#define FRAMETAIL_LAYER_LOG_FORMAT_H

#define LAYER_ENABLE_VARIABLE "FRAMETAIL_LAYER"         /* 1 */
#define LAYER_DISABLE_VARIABLE "FRAMETAIL_NO_LAYER"     /* any value */
#define LAYER_FOLDER_VARIABLE "FRAMETAIL_LAYER_FOLDER"  /* where the logs go */
#define LAYER_GPU_VARIABLE "FRAMETAIL_LAYER_GPU_TIMING" /* 1 */

/* Each process that presents takes the first free number of four digits or more. */
#define LAYER_LOG_PREFIX "vulkan-"
#define LAYER_LOG_SUFFIX ".csv"
/*
 * A file with this before a log's name is its marker: the log grew while the same process presented
 * with Vulkan. The marker holds decimal byte offsets into the log, one a line, ascending. The log
 * repeats the layer's frames from byte 0. At the first offset its own frames begin, at the second
 * it repeats again, and so on. So an empty marker says that all of it repeats, and "0\nS\n" that
 * the first S bytes are its own. An offset is a size that the log had, which need not end a line.
 *
 * A marker appears whole. Each later offset is added in one write, within 200 ms of the growth that
 * it describes. If the log shrinks, it is a new log: its marker is replaced or removed.
 */
#define LAYER_TWIN_PREFIX ".twin-"

#define LAYER_SIGNATURE "#frametail-layer"
#define LAYER_VERSION 1
#define LAYER_HEADER "present_ns,swap_chain,thread,gpu_ns"

#define LAYER_PROCESS "#process"      /* PID,NAME */
#define LAYER_CLOCK "#clock"          /* START_NS */
#define LAYER_THREAD "#thread"        /* THREAD,NAME */
#define LAYER_SWAP_CHAIN "#swapchain" /* SWAP_CHAIN,WIDTH,HEIGHT,PRESENT_MODE,DEVICE,DRIVER */
/* THREAD,PIPELINES,SHADERS,CREATING_NS,ALLOCATING_NS,SUBMITS,QUIET_NS */
#define LAYER_WORK "#work"
#define LAYER_DROPPED "#dropped" /* PRESENTS,OTHER_LINES */
#define LAYER_ENDED "#ended"     /* AT_NS */
#define LAYER_EXITED "#exited"   /* AT_NS */

#endif
