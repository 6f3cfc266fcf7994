#include "library/library.h"

Call call_begin(const slotsim_listener *listener)
{
    Call call = {.notices = g_ptr_array_new_with_free_func(g_free)};
    if (listener)
        call.listener = *listener;
    /* SimGrid would read "1.5Gf" by the program's locale, which may want a comma. */
    call.own_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    call.callers_locale = uselocale(call.own_locale);
    return call;
}

void call_flush_notices(const Call *call)
{
    for (guint i = 0; call->listener.notice && i < call->notices->len; i++)
        call->listener.notice(call->listener.self, call->notices->pdata[i]);
    g_ptr_array_set_size(call->notices, 0);
}

bool call_end(Call *call, slotsim_error *error)
{
    uselocale(call->callers_locale);
    freelocale(call->own_locale);
    call_flush_notices(call);
    g_ptr_array_unref(call->notices);
    g_autoptr(GError) fault = call->error;
    if (error) {
        error->status = fault ? (slotsim_status)fault->code : SLOTSIM_OK;
        g_strlcpy(error->message, fault ? fault->message : "", sizeof error->message);
    }
    return !fault;
}

const char *slotsim_version(void)
{
    return SLOTSIM_VERSION;
}
