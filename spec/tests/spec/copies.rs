//! Reading, passing and looping cost no copy. A list that was copied has moved in memory.

use gamelang_runtime::Game;

use self::hoard::{Hoard, Program, Use};

gamelang_runtime::include_program!(mod hoard);

#[test]
fn a_list_stays_where_it_is() {
    let mut game = Game::<Program>::new(0);
    for way in 0..11 {
        let before = game.resource_mut::<Hoard>().coins.make_mut().as_ptr();
        game.raise(Use { way });
        game.step();
        assert_eq!(game.resource::<Hoard>().coins.as_ptr(), before, "way {way}");
    }
    assert_eq!(game.resource::<Hoard>().coins[63], 64);
}
