//! Packs a stretch of history for the host, which needs only the few words that are not zero.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number, Word};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use super::Schedule;

/// The words of history that make a page.
pub const PAGE_WORDS: u32 = 512;
/// The room for a packed page: a pair whose first is a count, and so many pairs of place and bits.
pub const PAGE_ROOM: u32 = 2 * PAGE_WORDS + 2;

/// How many pages a group packs.
pub fn pages_per_group(schedule: Schedule) -> u32 {
    schedule.group_size / schedule.team_width
}

/// Takes `words` and `pages`, and then where the stretch starts and its length. `pages` must have
/// room for those of whole groups.
pub fn pages_kernel(schedule: Schedule) -> Kernel {
    trace::kernel("snn_pages", schedule.group_size, || {
        let [words, pages] = ["words", "pages"].map(Memory::<u32>::buffer);
        let (start, length, team) = (trace::word(), trace::word(), Team::new(schedule.team_width));
        let page = trace::group_id() * pages_per_group(schedule) + team.index();
        let count = Var::new(Val::from(0_u32));
        trace::for_range(0, PAGE_WORDS, team.width(), |first| {
            let place = page * PAGE_WORDS + first + team.lane();
            let bits = place
                .is_below(length)
                .select(words.load(start + place.at_most(length - 1)), 0.into());
            let is_kept = !bits.equals(0.into());
            let kept = team.ballot(is_kept);
            let pair = count.get() + (kept & team.lanes_below()).count_ones() + 1;
            trace::when(is_kept, || pages.store_many(page * PAGE_ROOM + pair * 2, &[place, bits]));
            count.set(count.get() + kept.count_ones());
        });
        trace::when(team.lane().equals(0.into()), || pages.store(page * PAGE_ROOM, count.get()));
    })
}
