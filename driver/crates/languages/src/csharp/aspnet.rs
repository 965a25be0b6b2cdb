//! What ASP.NET and MediatR find by scanning an application: its routing's settings, and the handlers of a message.
//!
//! Nothing here makes an edge. Each is published in [`Name::BY_STRING`], as a candidate for the frameworks' rules.

use super::vocabulary::FAMILY;
use super::walker::Walker;
use graphify_facts::{ExprId, Name, Space};

pub const PACKAGE: &str = "Microsoft.AspNetCore";

impl Walker<'_> {
    /// Publishes `app.MapControllerRoute(...)` and its like under the name that is called.
    pub fn publish_setting(&mut self, name: &str, call: ExprId) {
        match name {
            "MapControllerRoute"
            | "MapAreaControllerRoute"
            | "MapDefaultControllerRoute"
            | "MapRoute"
            | "MapAreaRoute"
            | "UseMvcWithDefaultRoute"
            | "RouteTokenTransformerConvention" => {
                self.b.publish(FAMILY.child(Name::BY_STRING), Name::of(name), Space::ALL, call);
            }
            // The SDK's implicit usings leave no other trace of these.
            "MapGet" | "MapPost" | "MapControllers" => self.b.uses(PACKAGE),
            "HttpClient" | "GetFromJsonAsync" | "PostAsJsonAsync" => self.b.uses("System.Net.Http"),
            _ => {}
        }
    }

    /// Publishes the open class under `GetOrder` if it has the base `IRequestHandler<GetOrder, Order>`.
    pub fn publish_handler(&mut self, args: &[ExprId]) {
        if let Some((message, _)) = args.first().and_then(|&message| self.b.facts().written_name(message)) {
            let class = self.b.def(self.b.current());
            self.b.publish(FAMILY.child(Name::BY_STRING).child(Name::BASES), message, Space::ALL, class);
        }
    }
}
