//! What a script tells the runtime when a game is made.

use gamelang_runtime::__private::{Description, Settings};

use crate::{Script, Vm};

impl Script {
    pub(crate) fn describe(&self, program: &mut Description<'_, Vm>) {
        let module = &self.module;
        program.settings(Settings {
            tick_rate: module.settings.tick_rate.cast_unsigned(),
            fuel: module.settings.fuel.cast_unsigned(),
            budget: module.settings.budget.cast_unsigned(),
            max_entities: module.settings.max_entities.cast_unsigned(),
        });
        program.schema(self.schema.clone());
        program.input(module.input.clone());
        for component in 0..module.components.len() {
            match self.binding.column(2 * component) {
                Some(column) => (column.describe)(program, component),
                None => program.cell_component(component, module.components[component].is_packed),
            }
        }
        for resource in 0..module.resources.len() {
            match self.binding.global(resource) {
                Some(global) => (global.describe)(program),
                None => program.cell_resource(self.first_value(resource)),
            }
        }
        for (ty, declared) in module.externs.types.iter().enumerate() {
            if let Some(position) = declared.position {
                let stored = self.binding.types[ty].ty.stored;
                program.extern_type(position, stored, declared.retention);
                let script = Self::in_code(program.code());
                program.name_variants(position, move |it| script.extern_name(ty, it).to_owned());
            }
        }
        for &resource in &module.externs.unplugged {
            program.unplug(resource);
        }
        for archetype in &module.archetypes {
            program.numbered_archetype(archetype.recipe.clone(), |game, number, arguments| {
                Self::of(game).spawn(game, number, arguments)
            });
        }
        let mut heard = vec![Vec::new(); module.units.len()];
        for (event, passes) in module.schedule.listeners.iter().enumerate() {
            passes.iter().for_each(|pass| heard[pass.unit].push(event));
        }
        for (unit, heard) in module.units.iter().zip(heard) {
            let described = program.unit(&unit.name, self.file(unit.line), unit.line.number);
            let described = described.hears(&heard);
            if unit.draws {
                described.draws();
            }
        }
        for filter in &module.filters {
            program.numbered_filter(&filter.all, &filter.none, &filter.any);
        }
        if let Some(component) = module.schedule.owner {
            program.cell_ownership(component);
        }
        for (number, component) in module.components.iter().enumerate() {
            if component.keeps_previous {
                match self.binding.column(2 * number + 1) {
                    Some(column) => (column.describe)(program, number),
                    None => program.cell_previous(number),
                }
            }
        }
    }
}
