//! What a row says of an item of the corpus that is no instance.

use crate::corpus::{Fault, Item};
use crate::family::Instance;
use crate::results::Status;

impl Item {
    /// The instance, or the status of its row with `file:line:` and why there is none.
    pub(crate) fn instance(&self) -> Result<&dyn Instance, (Status, String)> {
        self.instance.as_deref().map_err(|fault| {
            let status = match fault {
                Fault::Invalid(_) | Fault::Empty => Status::Invalid,
                Fault::Crashed(_) => Status::Crashed,
            };
            (status, fault.describe(&self.file.label))
        })
    }
}
