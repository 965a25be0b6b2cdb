//! Closures, and key paths, which serve as closures.

use super::calls::Piece;
use super::vocabulary::Operation;
use super::walker::{Walker, after, word};
use crate::shared::syntax::Node;
use graphify_facts::{Expr, ExprId, Flags, Head, Kind, Passing, Space};

impl Walker<'_> {
    pub fn lambda(&mut self, node: Node<'_>, flags: Flags) -> ExprId {
        let closure = self.b.open(Head::anonymous(Kind::Function, node.start()).flags(flags));
        for capture in node.field("captures").into_iter().flat_map(Node::children) {
            if let (Some(name), Some(value)) = (capture.field("name"), capture.field("value")) {
                let value = self.expr(value);
                self.b.declare(word(name), value);
            }
        }
        let signature = node.field("type");
        let list = signature.and_then(|signature| signature.child("lambda_function_type_parameters"));
        let params = list.into_iter().flat_map(Node::children);
        let next_second = self.second_arguments.get(self.second_arguments.partition_point(|&at| at < node.start()));
        let has_several = match list {
            Some(_) => params.clone().count() > 1,
            None => next_second.is_some_and(|&at| at < node.end()),
        };
        let outer = self.closure.replace((closure, has_several));
        for (index, param) in (0..).zip(params) {
            let written = after(param, ":").map(|written| self.ty(written));
            self.b.param("", written.unwrap_or_default(), Passing::Required);
            let value = written.unwrap_or_else(|| self.closure_argument(index));
            if let Some(name) = param.field("name") {
                self.b.declare(word(name), value);
            }
        }
        if let Some(result) = signature.and_then(|signature| after(signature, "->")) {
            let result = self.ty(result);
            self.b.typed(result);
        }
        self.function_body(node);
        self.closure = outer;
        self.b.close()
    }

    /// The open closure's parameter at `index`.
    pub fn closure_argument(&mut self, index: u32) -> ExprId {
        let Some((def, has_several)) = self.closure else { return ExprId::UNKNOWN };
        let param = self.b.intern(Expr::Param { def, index });
        if !has_several {
            return param;
        }
        let (context, first) = (self.b.intern(Expr::Context(def)), self.b.intern(Expr::Param { def, index: 0 }));
        let part = self.b.item(first, index as usize);
        self.b.op(Operation::Parameter, &[context, first, part, param])
    }

    pub fn key_path<'t>(&mut self, node: Node<'t>, members: &[Piece<'t>]) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        let root = node.child("type_identifier").map_or(ExprId::UNKNOWN, |root| {
            let named = self.b.read(word(root), Space::TYPE, root.start());
            self.b.instance(named, &[])
        });
        let root = self.b.param("", root, Passing::Required);
        let value = self.follow(root, node, members);
        self.b.returned(value);
        self.b.close()
    }
}
