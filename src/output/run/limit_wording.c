#include "output/run/limit_wording.h"

#include <math.h>

static const char *steady_or(const struct evidence *evidence, const char *steady, const char *usual)
{
    return steady != NULL && evidence_is_steady(evidence) ? steady : usual;
}

static bool is_surely_cpu(const struct evidence *evidence)
{
    /* Until a rate has had time to wander, a full thread with even frames may be a limiter. */
    const bool may_spin =
        evidence->threads.is_probed && evidence_is_steady(evidence) &&
        (evidence->reason == REASON_THREAD || evidence->reason == REASON_THREAD_GPU_UNKNOWN);

    return reason_info[evidence->reason].is_measured && !may_spin;
}

const char *wording_verdict(const struct evidence *evidence)
{
    const struct verdict_info *info = &verdict_info[evidence->verdict];

    if (is_surely_cpu(evidence))
        return "CPU-bound";
    return steady_or(evidence, info->steady_phrase, info->phrase);
}

const char *wording_verdict_within(const struct evidence *evidence, int width)
{
    const struct verdict_info *info = &verdict_info[evidence->verdict];
    const char *const forms[] = {wording_verdict(evidence),
                                 steady_or(evidence, info->steady_shorter, info->shorter),
                                 info->shorter};

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (text_width(forms[i]) <= width)
            return forms[i];
    return is_surely_cpu(evidence) ? info->label : info->shortest;
}

const char *wording_advice(const struct evidence *evidence)
{
    const char *advice = reason_info[evidence->reason].advice;

    if (advice == NULL && evidence_shows_software(evidence))
        advice = reason_info[REASON_SOFTWARE].advice;
    return advice != NULL ? advice : verdict_info[evidence->verdict].advice;
}

static void say_thread(struct sentence *sentence, const struct thread_shares *threads)
{
    SAY(*sentence, "%s is %s busy", threads->name, format_share(threads->run_share).text);
    if (threads->wait_share >= 0.05)
        SAY(*sentence, " and waits %s for a core", format_share(threads->wait_share).text);
    SAY(*sentence, "; ");
}

struct sentence wording_evidence(const struct evidence *evidence)
{
    const bool is_capped = evidence->verdict == VERDICT_CAPPED;
    const struct short_text cap =
        format_short("%s %s FPS", evidence->reason == REASON_ASLEEP ? "about" : "held at",
                     format_fps(evidence->rate_fps).text);
    struct sentence sentence = {""};

    /* What is not known must not come first, where it would read as the reason. */
    if (is_capped && isnan(evidence->gpu_share))
        SAY(sentence, "%s; ", cap.text);
    if (evidence->reason == REASON_SOFTWARE)
        SAY(sentence, "software rendering takes %s of a core; ",
            format_share(evidence->threads.software_share).text);
    else if (evidence->threads.name[0] != '\0')
        say_thread(&sentence, &evidence->threads);

    if (isnan(evidence->rate_fps))
        SAY(sentence, "too few frames to judge");
    else if (evidence->is_gpu_doubtful && isnan(evidence->load_share))
        SAY(sentence, "a GPU busy time near 0 is not used");
    else if (evidence->is_gpu_doubtful)
        SAY(sentence, "a GPU load of %s is not used", format_share(evidence->load_share).text);
    else if (isnan(evidence->gpu_share))
        SAY(sentence, "%s",
            evidence->threads.is_probed ? "the GPU's load is unknown"
                                        : "the log has no GPU busy time or GPU load");
    else
        SAY(sentence, "GPU %s %s, GPU ceiling %.0f FPS",
            evidence->gpu_from_busy_time ? "busy" : "load",
            format_share(fmin(evidence->gpu_share, 1)).text, evidence->gpu_ceiling_fps);
    if (evidence->gpu_from_busy_time && !isnan(evidence->load_share) &&
        reason_info[evidence->reason].dissent != NULL)
        SAY(sentence, ", GPU load %s", format_share(evidence->load_share).text);
    if (!isnan(evidence->thread_share))
        SAY(sentence, "; busiest CPU thread %s",
            format_share(fmin(evidence->thread_share, 1)).text);
    if (is_capped && !isnan(evidence->gpu_share))
        SAY(sentence, "; %s", cap.text);
    return sentence;
}

struct sentence wording_dissent(const struct evidence *evidence)
{
    const struct reason_info *info = &reason_info[evidence->reason];
    struct sentence sentence = {""};

    if (info->dissent != NULL)
        SAY(sentence, "%s: %s.", wording_advice(evidence), info->dissent);
    return sentence;
}

struct sentence wording_scaler(const struct snapshot *snapshot)
{
    struct sentence sentence = {""};

    if (snapshot->scaler != NULL)
        SAY(sentence, "%s presents %s FPS beside the game; its frames are in no other figure.",
            snapshot->scaler->process, format_fps(snapshot->scaler_fps).text);
    return sentence;
}

void wording_limit_notes(const struct snapshot *snapshot, struct messages *messages)
{
    const struct evidence *evidence = &snapshot->run.evidence;
    const char *code = reason_info[evidence->reason].dissent_code;

    if (code != NULL)
        messages_add(messages, code, "%s", wording_dissent(evidence).text);
    if (evidence_shows_software(evidence))
        messages_add(messages, "software-rendering", WORDING_SOFTWARE);
    if (snapshot->scaler != NULL)
        messages_add(messages, "scaler", "%s", wording_scaler(snapshot).text);
}

struct sentence wording_shares(const struct run_verdict *run, const char *separator, int width)
{
    struct sentence sentence = {""};
    bool is_said[VERDICT_COUNT] = {false};

    for (int place = 0; place < VERDICT_COUNT; place++) {
        enum verdict next = VERDICT_COUNT;

        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            if (!is_said[verdict] &&
                run->shares[verdict] > (next == VERDICT_COUNT ? 0 : run->shares[next]))
                next = verdict;
        if (next == VERDICT_COUNT)
            break;
        const struct short_text part =
            format_short("%s%s %s", place > 0 ? separator : "", verdict_info[next].label,
                         format_share(run->shares[next]).text);
        if (text_width(sentence.text) + text_width(part.text) > width)
            break;
        SAY(sentence, "%s", part.text);
        is_said[next] = true;
    }
    return sentence;
}
