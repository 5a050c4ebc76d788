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
/* An empty file with this before a log's name says that the same process wrote that log too. */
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
