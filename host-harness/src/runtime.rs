//! The plugin inside Extism: its memory limit, its time budget, and an instance that is discarded after any failure.
//!
//! Wasmtime keeps compiled code in the user's cache directory, so only the first load of a given file is slow.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use extism::{CompiledPlugin, Function, PTR, Plugin, PluginBuilder, UserData, Wasm};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::functions::{Caller, FUNCTIONS, HostFunction, Services};
use crate::manifest::{Hook, Permission, SHORTEST_BUDGET};
use crate::{Error, Manifest, lock};

/// 128 MiB, in pages of 64 KiB.
const MEMORY_PAGES: u32 = 2048;

#[derive(Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum Verdict {
    Allow {
        #[serde(default)]
        payload: Value,
    },
    Skip,
    Cancel {
        reason: String,
    },
}

impl Verdict {
    /// The payload, for a hook whose caller needs an answer.
    pub fn into_answer(self) -> Result<Value, Error> {
        match self {
            Self::Allow { payload } => Ok(payload),
            Self::Skip => Err(Error::Failed("it skipped the call".into())),
            Self::Cancel { reason } => Err(Error::Cancelled(reason)),
        }
    }
}

pub(crate) struct Runtime {
    compiled: CompiledPlugin,
    instance: Option<Plugin>,
    /// Who the running hook acts for; the host functions read it.
    caller: Arc<Mutex<Caller>>,
}

impl Runtime {
    pub fn load(wasm: &[u8], services: &Arc<Services>) -> Result<(Self, Manifest), Error> {
        let caller = Arc::default();
        let refuse = |error| Error::Load(format!("{error:#}"));
        // Extism fixes the budget at compilation, and only the manifest can say what it is.
        let text: String = compile(wasm, SHORTEST_BUDGET, imports(services, &[], &caller))
            .and_then(|unapproved| Plugin::new_from_compiled(&unapproved)?.call("manifest", ""))
            .map_err(refuse)?;
        let manifest = Manifest::parse(&text)?;
        let functions = imports(services, &manifest.permissions, &caller);
        let compiled = compile(wasm, manifest.budget(), functions).map_err(refuse)?;
        let instance = Some(instantiate(&compiled).map_err(refuse)?);
        Ok((Self { compiled, instance, caller }, manifest))
    }

    pub fn handle(&mut self, hook: Hook, payload: &Value, caller: Caller) -> Result<Verdict, Error> {
        let fail = |error| Error::Failed(format!("{error:#}"));
        let mut instance = self.instance.take().map_or_else(|| instantiate(&self.compiled), Ok).map_err(fail)?;
        *lock(&self.caller) = caller;
        let output = instance.call::<_, String>("handle", json!({"hook": hook, "payload": payload}).to_string());
        *lock(&self.caller) = Caller::default();
        let output = output.map_err(fail)?;
        self.instance = Some(instance);
        serde_json::from_str(&output).map_err(|error| Error::Failed(format!("its verdict is not valid: {error}")))
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if let Some(instance) = &mut self.instance {
            // Peckboard ignores what `shutdown` answers.
            let _ = instance.call::<_, &[u8]>("shutdown", "");
        }
    }
}

fn compile(wasm: &[u8], budget: Duration, functions: Vec<Function>) -> Result<CompiledPlugin, extism::Error> {
    let limits = extism::Manifest::new([Wasm::data(wasm)]).with_memory_max(MEMORY_PAGES).with_timeout(budget);
    PluginBuilder::new(limits).with_wasi(true).with_functions(functions).compile()
}

fn instantiate(compiled: &CompiledPlugin) -> Result<Plugin, extism::Error> {
    let mut instance = Plugin::new_from_compiled(compiled)?;
    instance.call::<_, &[u8]>("init", "{}")?;
    Ok(instance)
}

/// Every host function can be imported; the permissions decide only what it replies.
fn imports(services: &Arc<Services>, granted: &[Permission], caller: &Arc<Mutex<Caller>>) -> Vec<Function> {
    let import = |function: &'static HostFunction| {
        let (services, granted, caller) = (Arc::clone(services), granted.to_vec(), Arc::clone(caller));
        let name = format!("peckboard_{}", function.name);
        Function::new(name, [PTR], [PTR], UserData::new(()), move |plugin, inputs, outputs, _| {
            let request: String = plugin.memory_get_val(&inputs[0])?;
            let reply = function.call(&services, &granted, &lock(&caller), &request);
            plugin.memory_set_val(&mut outputs[0], reply.to_string())
        })
    };
    FUNCTIONS.iter().map(import).collect()
}
