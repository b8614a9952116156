//! The macros that keep the generated table short.

/// Calls one of the probes' methods for a type.
#[doc(hidden)]
#[macro_export]
macro_rules! __probe {
    ($type:ty, $($call:tt)*) => {{
        use $crate::glue::probes::*;
        (&&&$crate::glue::Probe::<$type>(::core::marker::PhantomData)).$($call)*
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __extern_type {
    ($type:ty) => {
        $crate::glue::Extern::<$type> {
            clone: $crate::__probe!($type, cloner()),
            equal: $crate::__probe!($type, comparer()),
            share: $crate::__probe!($type, sharer()),
            stored: $crate::glue::host_type!($type),
        }
    };
}

/// A field's access, and whether it can be written. It takes the field's type in the program if the
/// built program only reads it, and its shape if the host may keep it as another type.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    ($type:ty, mut $field:ident $(, $shape:ty)?) => {
        ($crate::__field!(@access $type, $field, __it, __it.downcast_mut::<$type>() $(, $shape)?), true)
    };
    ($type:ty, $field:ident: $own:ty $(, $shape:ty)?) => {{
        struct __StandIn {
            $field: $own,
        }
        (
            $crate::__field!(@access $type, $field, __it, $crate::__probe!($type, owner::<__StandIn>(__it)) $(, $shape)?),
            $crate::__probe!($type, is_writable()),
        )
    }};
    (@access $type:ty, $field:ident, $it:ident, $owner:expr) => {
        $crate::glue::Access::Direct($crate::glue::Hop {
            get: |$it| ::core::option::Option::Some(&$it.downcast_ref::<$type>()?.$field),
            get_mut: |$it| ::core::option::Option::Some(&mut $owner?.$field),
            is_unwrap: false,
        })
    };
    (@access $type:ty, $field:ident, $it:ident, $owner:expr, $shape:ty) => {
        $crate::glue::Access::Converted {
            read: |$it| {
                let __own = $crate::glue::take::<$shape, _>(&$it.downcast_ref::<$type>()?.$field);
                ::core::option::Option::Some(::std::boxed::Box::new(__own))
            },
            write: |$it, __own| {
                $owner?.$field = $crate::glue::hold::<$shape, _>(*__own.downcast().ok()?);
                ::core::option::Option::Some(())
            },
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __variant {
    ($type:ident, $variant:ident $(, $field:ident, $local:ident)*) => {
        $crate::glue::VariantGlue {
            build: |__fields| {
                let __built = $type::$variant { $($field: *__fields.next()?.downcast().ok()?),* };
                ::core::option::Option::Some(::std::boxed::Box::new(__built))
            },
            open: |__value| match *__value.downcast_ref::<$type>()? {
                $type::$variant { $($field: $local,)* .. } => {
                    ::core::option::Option::Some(::std::vec![$(::std::boxed::Box::new($local)),*])
                }
                _ => ::core::option::Option::None,
            },
        }
    };
}
