/* A qemu plugin that prints how many instructions the emulated program has run.
 * Debian ships no header for plugins, so the functions that this uses are declared here. */

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

typedef uint64_t plugin_id;
struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, void (*)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_atexit_cb(plugin_id, void (*)(plugin_id, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct block *);

/* That of qemu 7 and 8. */
int qemu_plugin_version = 1;

static _Atomic uint64_t instructions;

static void on_run(unsigned cpu, void *length) { instructions += (uintptr_t)length; }

static void on_translation(plugin_id id, struct block *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void on_end(plugin_id id, void *unused) { fprintf(stderr, "%" PRIu64 "\n", (uint64_t)instructions); }

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_end, NULL);
    return 0;
}
