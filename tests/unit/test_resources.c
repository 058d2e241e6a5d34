#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "base/resources.h"

#include <string.h>

enum { MIB = 1 << 20 };

static const resources_t MACHINE = {64, 4096ULL * MIB};

static const char VERSION_2[] = "24 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                "30 24 0:26 / /cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

typedef struct {
    const char *name, *text;
} mock_file_t;

// What is left of MACHINE on a system that has these files.
static resources_t within(fixture_t *fixture, const mock_file_t *files) {
    const char *root;
    assert_ok(fixture, process_temporary_folder(fixture->arena, &root, &fixture->diag));
    for (; files->name; files++)
        assert_ok(fixture,
                  file_write(fixture->arena, arena_printf(fixture->arena, "%s/%s", root, files->name),
                             files->text, strlen(files->text), &fixture->diag));
    const resources_t resources = resources_within_cgroups(fixture->arena, root, MACHINE);
    assert_int_equal(
        process_run((const char *[]){"rm", "-r", root, NULL}, &(buffer_t){.arena = fixture->arena}), 0);
    return resources;
}

static void expect(resources_t resources, uint32_t processors, uint64_t mebibytes) {
    assert_int_equal(resources.processors, processors);
    assert_int_equal(resources.memory, mebibytes * MIB);
}

static void no_limit_leaves_the_whole_machine(void **state) {
    expect(within(*state, (mock_file_t[]){{0}}), 64, 4096);
    expect(within(*state, (mock_file_t[]){{"proc/self/cgroup", "0::/\n"},
                                          {"proc/self/mountinfo", VERSION_2},
                                          {"cgroup/cpu.max", "max 100000\n"},
                                          {"cgroup/memory.max", "max\n"},
                                          {0}}),
           64, 4096);
}

static void a_part_of_a_processor_counts_as_one(void **state) {
    expect(within(*state, (mock_file_t[]){{"proc/self/cgroup", "0::/\n"},
                                          {"proc/self/mountinfo", VERSION_2},
                                          {"cgroup/cpu.max", "150000 100000\n"},
                                          {"cgroup/memory.max", "536870912\n"},
                                          {0}}),
           2, 512);
}

static void the_tightest_group_above_the_process_holds(void **state) {
    expect(within(*state, (mock_file_t[]){{"proc/self/cgroup", "1:name=systemd:/other\n0::/pod/job:1\n"},
                                          {"proc/self/mountinfo", VERSION_2},
                                          {"cgroup/other/cpu.max", "100000 100000\n"},
                                          {"cgroup/pod/cpu.max", "200000 50000\n"},
                                          {"cgroup/pod/memory.max", "1073741824\n"},
                                          {"cgroup/pod/job:1/cpu.max", "800000 100000\n"},
                                          {"cgroup/pod/job:1/memory.high", "268435456\n"},
                                          {0}}),
           4, 256);
}

// As Docker mounts it: the container's own group is the top of each mount.
static void version_1_has_a_mount_for_each_controller(void **state) {
    expect(
        within(*state,
               (mock_file_t[]){{"proc/self/cgroup",
                                "5:cpuset:/x\n4:memory:/docker/a/job\n3:cpuacct,cpu:/docker/a/job\n0::/\n"},
                               {"proc/self/mountinfo",
                                "31 30 0:27 /docker/a /c/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
                                "32 30 0:28 /docker/a /c/memory ro - cgroup cgroup rw,memory\n"},
                               {"c/cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                               {"c/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                               {"c/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n"},
                               {"c/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"},
                               {"c/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                               {"c/memory/job/memory.limit_in_bytes", "134217728\n"},
                               {0}}),
        3, 128);
}

static void threads_fit_the_memory_and_the_processors(void **state) {
    (void)state;
    const size_t each = (size_t)16 * MIB;
    assert_int_equal(resources_threads(MACHINE, 64, each), 64);
    assert_int_equal(resources_threads((resources_t){64, 256ULL * MIB}, 64, each), 8);
    assert_int_equal(resources_threads((resources_t){64, MIB}, 64, each), 1);
    const resources_t two = {2, MACHINE.memory};
    assert_in_range(resources_threads(two, 64, each), 2, 12);
    assert_int_equal(resources_threads(two, 256, each), resources_threads(two, 64, each));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(no_limit_leaves_the_whole_machine),          TEST(a_part_of_a_processor_counts_as_one),
        TEST(the_tightest_group_above_the_process_holds), TEST(version_1_has_a_mount_for_each_controller),
        TEST(threads_fit_the_memory_and_the_processors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
