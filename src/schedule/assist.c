/* The part of a rank other than 0. */
#include "schedule/schedule.h"

#include "schedule/team.h"

static bool is_dismissed(const schedule *self)
{
    return self->team->last_words > 0;
}

/* While this rank holds a range, STOP is all that can come. */
static bool should_go_on(void *user, double done, double total, const char *unit)
{
    (void)unit;
    const schedule *self = user;
    size_t from = 0;
    team_message message;
    team_receive(self->team, &from, &message);
    return !is_dismissed(self) && listener_allows(self->listener, done, total);
}

static clkit_status ask(const schedule *self, const team_message *request, team_message *reply)
{
    size_t from = 0;
    TRY(team_send(self->team, 0, request));
    TRY(team_receive(self->team, &from, reply));
    while (reply->kind == MESSAGE_NONE) {
        REQUIRE(listener_allows(self->listener, 0, (double)self->record->units), CLKIT_INTERRUPTED,
                "interrupted");
        team_nap(self->team);
        TRY(team_receive(self->team, &from, reply));
    }
    return CLKIT_OK;
}

clkit_status schedule_assist(const schedule *self)
{
    const unit_counter *counter = &self->counters[0];
    progress_listener listener = {should_go_on, (void *)self};
    team_message request = {MESSAGE_READY, .value = team_problem_code(self->record)};
    while (!is_dismissed(self)) {
        team_message reply;
        TRY(ask(self, &request, &reply));
        request = (team_message){MESSAGE_DONE, reply.range};
        if (reply.kind == MESSAGE_RANGE) {
            clkit_status status =
                counter->count(counter->user, reply.range, listener, &request.value);
            if (status != CLKIT_OK && !is_dismissed(self)) {
                return FAIL(status, "%s: %s", counter->name, clkit_error_message());
            }
        }
    }
    return CLKIT_OK;
}
