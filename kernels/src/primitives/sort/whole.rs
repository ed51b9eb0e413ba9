//! Every pass in one launch, for what fits in a tile.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::Number;
use zekit_compiler::trace::{self, Val};

use super::key::{Column, Digits, Held};
use super::tile::{Tile, Tiling};

/// Sorts in place with one group. It takes the keys and any values, then the ranking's flip and the
/// number of items. If the values are `indices`, it only reads the keys and only writes the values.
pub fn whole((tiling, indices): (Tiling, bool)) -> Kernel {
    trace::kernel("sort_whole", tiling.group_size, || {
        let keys = Column::buffer("keys", tiling.keys.words);
        let values = (tiling.value_words > 0).then(|| Column::buffer("values", tiling.value_words));
        let (digits, count, tile) = (Digits::new(tiling.keys), trace::word(), Tile::new(tiling));
        let sources = tile.sources();
        let held = tile.load(keys, 0.into(), count, digits.last_key());
        // Values stay where they are until the end. Each key carries the place that it came from.
        let origins = Held::new(&sources.iter().map(|&source| vec![source]).collect::<Vec<_>>());
        let take = |held: &Held, exchange: Column| {
            trace::barrier(Scope::Group);
            sources.iter().enumerate().for_each(|(item, &at)| held.set(item, &exchange.load(at)));
        };
        trace::for_range(0, tiling.keys.passes(), 1, |pass| {
            let tile = tile.in_loop(pass);
            tile.clear();
            trace::barrier(Scope::Group);
            let own = held.get();
            let digits: Vec<_> = own.iter().map(|key| digits.of(key, pass)).collect();
            tile.lay_out(&tile.count(&digits));
            let places = tile.arrange(&own, &digits, |_, _| {});
            take(&held, tile.exchange(keys.words));
            if values.is_some() {
                trace::barrier(Scope::Group);
                for (&place, origin) in places.iter().zip(origins.get()) {
                    tile.exchange(1).store(place, &origin);
                }
                take(&origins, tile.exchange(1));
            }
        });
        let store = |to: Column, elements: Vec<Vec<Val<u32>>>| {
            for (&at, element) in sources.iter().zip(elements) {
                trace::when(at.is_below(count), || to.store(at, &element));
            }
        };
        if !indices {
            store(keys, held.get());
        }
        if let Some(values) = values {
            let value = |origin: Vec<Val<u32>>| match indices {
                true => [origin[0], 0.into()][..values.words as usize].to_vec(),
                false => values.load(origin[0].at_most(count - 1)),
            };
            let elements = origins.get().into_iter().map(value).collect();
            trace::barrier(Scope::Group);
            store(values, elements);
        }
    })
}
