#include "compiler.h"

#include <stdatomic.h>
#include <string.h>

/* Enough for lavapipe to take most of a millisecond over a pipeline. */
#define ARITHMETIC_STEPS 3000
#define INFO(type) .sType = VK_STRUCTURE_TYPE_##type

/* Numbers from the SPIR-V specification. */
enum opcode {
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_I_ADD = 128,
    OP_LABEL = 248,
    OP_RETURN = 253,
};
enum {
    MAGIC = 0x07230203,
    VERSION_1_0 = 0x00010000,
    CAPABILITY_SHADER = 1,
    MEMORY_GLSL450 = 1,
    MODEL_VERTEX = 0,
    MODEL_COMPUTE = 5,
    MODE_LOCAL_SIZE = 17,
    LETTERS_OF_MAIN = 0x6E69616D,
};
enum id { ID_MAIN = 1, ID_VOID, ID_SIGNATURE, ID_INT, ID_LABEL, ID_SEED, ID_FIRST_STEP };

struct code {
    size_t count;
    uint32_t words[5 * ARITHMETIC_STEPS + 64];
};

static void put(struct code *code, const uint32_t *words, size_t bytes)
{
    memcpy(&code->words[code->count], words, bytes);
    code->words[code->count] |= (uint32_t)(bytes / sizeof *words) << 16;
    code->count += bytes / sizeof *words;
}

#define PUT(code, ...) put(code, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__})

static void write_shader(struct code *code, bool is_compute)
{
    static atomic_uint seed;
    const uint32_t header[] = {MAGIC, VERSION_1_0, 0, ID_FIRST_STEP + ARITHMETIC_STEPS, 0};

    memcpy(code->words, header, sizeof header);
    code->count = sizeof header / sizeof header[0];
    PUT(code, OP_CAPABILITY, CAPABILITY_SHADER);
    PUT(code, OP_MEMORY_MODEL, 0, MEMORY_GLSL450);
    PUT(code, OP_ENTRY_POINT, is_compute ? MODEL_COMPUTE : MODEL_VERTEX, ID_MAIN, LETTERS_OF_MAIN,
        0);
    if (is_compute)
        PUT(code, OP_EXECUTION_MODE, ID_MAIN, MODE_LOCAL_SIZE, 1, 1, 1);
    PUT(code, OP_TYPE_VOID, ID_VOID);
    PUT(code, OP_TYPE_FUNCTION, ID_SIGNATURE, ID_VOID);
    PUT(code, OP_TYPE_INT, ID_INT, 32, 0);

    const uint32_t constant = ++seed;
    PUT(code, OP_CONSTANT, ID_INT, ID_SEED, constant);
    PUT(code, OP_FUNCTION, ID_VOID, ID_MAIN, 0, ID_SIGNATURE);
    PUT(code, OP_LABEL, ID_LABEL);
    for (uint32_t id = ID_FIRST_STEP; id < ID_FIRST_STEP + ARITHMETIC_STEPS; id++)
        PUT(code, OP_I_ADD, ID_INT, id, id - 1, ID_SEED);
    PUT(code, OP_RETURN);
    PUT(code, OP_FUNCTION_END);
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, VkRenderPass pass,
                                  VkShaderModule module, bool is_compute)
{
    const VkPipelineShaderStageCreateInfo stage = {INFO(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                   .stage = is_compute ? VK_SHADER_STAGE_COMPUTE_BIT
                                                                       : VK_SHADER_STAGE_VERTEX_BIT,
                                                   .module = module, .pName = "main"};
    const VkComputePipelineCreateInfo compute = {INFO(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage,
                                                 .layout = layout};
    const VkPipelineVertexInputStateCreateInfo input = {
        INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineRasterizationStateCreateInfo raster = {
        INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .rasterizerDiscardEnable = VK_TRUE,
        .lineWidth = 1};
    const VkGraphicsPipelineCreateInfo graphics = {INFO(GRAPHICS_PIPELINE_CREATE_INFO),
                                                   .stageCount = 1,
                                                   .pStages = &stage,
                                                   .pVertexInputState = &input,
                                                   .pInputAssemblyState = &assembly,
                                                   .pRasterizationState = &raster,
                                                   .layout = layout,
                                                   .renderPass = pass};
    VkPipeline pipeline;

    if (is_compute)
        CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &compute, NULL, &pipeline));
    else
        CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &graphics, NULL, &pipeline));
    return pipeline;
}

struct compiled compile_until(VkDevice device, double until_ms)
{
    const VkPipelineLayoutCreateInfo layout_info = {INFO(PIPELINE_LAYOUT_CREATE_INFO)};
    const VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
    const VkRenderPassCreateInfo pass_info = {INFO(RENDER_PASS_CREATE_INFO), .subpassCount = 1,
                                              .pSubpasses = &subpass};
    struct compiled compiled = {0};
    VkPipelineLayout layout;
    VkRenderPass pass;
    struct code code;

    CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
    CHECK(vkCreateRenderPass(device, &pass_info, NULL, &pass));
    do {
        const bool is_compute = compiled.pipelines++ % 2 == 0;
        VkShaderModule module;

        write_shader(&code, is_compute);

        const VkShaderModuleCreateInfo info = {INFO(SHADER_MODULE_CREATE_INFO),
                                               .codeSize = code.count * sizeof code.words[0],
                                               .pCode = code.words};
        const double start_ms = now_ms();
        CHECK(vkCreateShaderModule(device, &info, NULL, &module));

        VkPipeline pipeline = create_pipeline(device, layout, pass, module, is_compute);
        compiled.creating_ms += now_ms() - start_ms;
        vkDestroyPipeline(device, pipeline, NULL);
        vkDestroyShaderModule(device, module, NULL);
    } while (now_ms() < until_ms);
    vkDestroyRenderPass(device, pass, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    return compiled;
}
