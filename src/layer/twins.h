/* Marking the logs that another logger writes from this same process. For the writer's thread. */
#ifndef FRAMETAIL_LAYER_TWINS_H
#define FRAMETAIL_LAYER_TWINS_H

/* Look for new files in the folder. It costs one system call while the folder stays as it is. */
void twins_mark(void);
/* In the child of a fork. */
void twins_forget(void);

#endif
