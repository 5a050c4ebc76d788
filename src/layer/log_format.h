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
 * A marker says that another logger's log grew while the same process presented with Vulkan. It is
 * named LAYER_TWIN_PREFIX, the first free number of four digits or more, "-" and the log's name.
 * Many logs may have that name in turn, so a marker quotes the start of its own, and holds for no
 * other. It is never replaced or removed.
 *
 * A line of LAYER_TWIN_QUOTE and hexadecimal digits quotes the log's next bytes, up to
 * LAYER_TWIN_QUOTE_BYTES in all. Any other line is a decimal byte offset into the log; they ascend.
 * The log repeats the layer's frames from byte 0. At the first offset its own frames begin, at the
 * second it repeats again, and so on. An offset is a size that the log had, which need not end a
 * line.
 *
 * The first quotation follows the first offsets, so a marker that is not yet whole fits no log.
 * Each later line is added in one write, within 200 ms of the growth that it describes.
 */
#define LAYER_TWIN_PREFIX ".twin-"
#define LAYER_TWIN_QUOTE "="
/* MangoHud's first 500 bytes or so are the same in every log. */
#define LAYER_TWIN_QUOTE_BYTES 1024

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
