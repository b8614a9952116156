//! The call that runs a pass whose turns borrow components or resources.

/// Calls a method of the game with the loans and the closure that a turn's function needs.
///
/// ```text
/// run!(game.columns(UNIT, FILTER), travel[&mut Position, Res<Wind>](entity, game)?)
/// ```
///
/// stands for
///
/// ```text
/// game.columns(UNIT, FILTER, loans::<(&mut Position, Res<Wind>)>(), |(a, b), entity, game| {
///     travel(a, b, entity, game)?;
///     Ok(())
/// })
/// ```
///
/// A handler's event comes before the loans, as in `on_hit(*event)[&mut Health]()`. The method's
/// arguments after a `;` go between the loans and the closure, and `as Metered` wraps the loans.
///
/// A sweep lists its passes, each with its gate if it has one. Those that share a loop have commas
/// between them, and a semicolon ends the loop.
///
/// ```text
/// run!(game.sweep {
///     wide(UNIT, FILTER, travel[&mut Position, &Velocity]());
///     plain(UNIT, FILTER, age[&mut Age]()?) if game.tick() % 2 == 0,
///     turns(UNIT, FILTER, expire[&Age](entity, game));
/// })
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __run {
    ($game:ident.sweep {
        $($($kind:ident($unit:expr, $filter:expr, $($turn:tt)*) $(if $gate:expr)?),+;)+
    }) => {{
        let __gates = [$($(true $(&& $gate)?),+),+];
        $game.sweep(__gates, &const {
            let (__passes, __loops) = ($crate::__private::Context::<Self>::PASSES, ());
            $(
                let __turns = ();
                $(let __turns = (__turns, $crate::__run!(__passes.$kind($unit, $filter), $($turn)*));)+
                let __loops = (__loops, __turns);
            )+
            __loops
        })
    }};
    (
        $game:ident.$method:ident($($before:expr),* $(; $($after:expr),*)?) $(as $wrapper:ident)?,
        $function:ident $(($event:expr))? [$($loan:ty),*] $last:tt $($try:tt)?
    ) => {
        $crate::__run!(
            @name [$game $method [$($before,)*] [$($($after,)*)?] [$($wrapper)?] $function $last $($try)?]
            [$($event,)?] [] $($loan,)*
        )
    };

    // Names the loans: hygiene makes the names of each expansion new. A tuple of loans has at most
    // eight members, so in a longer list those so far become the first of a new tuple.
    (
        @name $call:tt [$($passed:tt)*] [$($pattern:tt: $named:ty,)*]
        $a:ty, $b:ty, $c:ty, $d:ty, $e:ty, $f:ty, $g:ty, $h:ty, $($rest:ty,)*
    ) => {
        $crate::__run!(
            @name $call [$($passed)* __a, __b, __c, __d, __e, __f, __g,]
            [($($pattern,)* __a, __b, __c, __d, __e, __f, __g): ($($named,)* $a, $b, $c, $d, $e, $f, $g),]
            $h, $($rest,)*
        )
    };
    (@name $call:tt [$($passed:tt)*] [$($named:tt)*] $loan:ty, $($rest:ty,)*) => {
        $crate::__run!(@name $call [$($passed)* __loan,] [$($named)* __loan: $loan,] $($rest,)*)
    };
    (
        @name [$game:ident $method:ident [$($before:tt)*] [$($after:tt)*] [$($wrapper:ident)?] $($turn:tt)*]
        $passed:tt [$($pattern:tt: $loan:ty,)*]
    ) => {
        $game.$method(
            $($before)*
            $crate::__private::loans::<$crate::__run!(@wrap $($wrapper)? ($($loan),*))>(),
            $($after)*
            $crate::__run!(@turn $method ($($pattern),*) $passed $($turn)*)
        )
    };

    (@wrap $wrapper:ident $loans:tt) => { $crate::__private::$wrapper<$loans> };
    (@wrap $loans:tt) => { $loans };

    (@turn wide $row:tt [$($passed:tt)*] $function:ident ()) => {
        |$row| $function($($passed)*)
    };
    (@turn plain $row:tt [$($passed:tt)*] $function:ident ($($last:ident)?) $($try:tt)?) => {
        // A call would keep the row's copies in memory, and stall on reading them back.
        #[inline(always)]
        |$row, __entity| {
            $function($($passed)* $($crate::__run!(@pick $last __entity __entity))?) $($try)?;
            ::core::result::Result::Ok(())
        }
    };
    (@turn once_with $row:tt [$($passed:tt)*] $function:ident ($($last:ident)?) $($try:tt)?) => {
        |$row, __game| {
            $function($($passed)* $($crate::__run!(@pick $last __game __game))?) $($try)?;
            ::core::result::Result::Ok(())
        }
    };
    (@turn $method:ident $row:tt [$($passed:tt)*] $function:ident ($($last:ident),*) $($try:tt)?) => {
        |$row, __entity, __game| {
            $function($($passed)* $($crate::__run!(@pick $last __entity __game)),*) $($try)?;
            ::core::result::Result::Ok(())
        }
    };

    (@pick entity $entity:ident $game:ident) => { $entity };
    (@pick game $entity:ident $game:ident) => { $game };
}
