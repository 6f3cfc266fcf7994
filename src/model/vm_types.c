/* The VM types that a workload declares. */
#include "model/limits.h"
#include "model/workload.h"

static const VmType *find_vm_type(const Workload *workload, const char *name)
{
    for (guint i = 0; i < workload->vm_types->len; i++) {
        const VmType *type = workload->vm_types->pdata[i];
        if (g_str_equal(type->view.name, name))
            return type;
    }
    return NULL;
}

const VmType *workload_add_vm_type(Workload *workload, VmType type, GError **error)
{
    const VmType *earlier = find_vm_type(workload, type.view.name);
    if (earlier && earlier->view.cpu == type.view.cpu && earlier->view.memory == type.view.memory)
        return earlier;
    if (earlier) {
        fail_at(error, type.origin, "VM type '%s' has other sizes at %s:%d; rename one",
                type.view.name, earlier->origin.file, earlier->origin.line);
        return NULL;
    }
    if (workload->vm_types->len == MOST_VM_TYPES) {
        fail_at(error, type.origin, "more than %d VM types; merge some", MOST_VM_TYPES);
        return NULL;
    }
    type.view.name = g_string_chunk_insert(workload->strings, type.view.name);
    VmType *kept = g_memdup2(&type, sizeof type);
    g_ptr_array_add(workload->vm_types, kept);
    return kept;
}

const VmType *workload_require_vm_type(const Workload *workload, const char *name, Origin origin,
                                       GError **error)
{
    const VmType *type = find_vm_type(workload, name);
    if (type)
        return type;
    const guint count = workload->vm_types->len;
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (guint i = 0; i < count; i++)
        names[i] = ((const VmType *)workload->vm_types->pdata[i])->view.name;
    g_autofree char *hint = count > 0 ? suggest(name, names) : NULL;
    fail_at(error, origin, "unknown VM type '%s'; %s", name,
            hint ? hint : "declare it in a <vm-type> above the workflow");
    return NULL;
}
