//! From a text to its embedding: the mean of the model's output over the text's tokens, at unit length.

use rten::{ModelOptions, Value, op_registry};

use super::model::{ModelError, Result};
use super::wordpiece::Vocabulary;

pub(super) struct Encoder<'a> {
    network: rten::Model,
    vocabulary: Vocabulary<'a>,
}

impl<'a> Encoder<'a> {
    pub(super) fn load(weights: Vec<u8>, vocabulary: &'a str) -> Result<Self> {
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, Concat, DequantizeLinear, Div, DynamicQuantizeLinear, Erf, Gather, MatMul, MatMulInteger, Mul,
            Pow, ReduceMean, Reshape, Shape, Slice, Softmax, Sqrt, Sub, Transpose, Unsqueeze
        );
        let network = ModelOptions::with_ops(operators).prepack_weights(true).load(weights).map_err(failed)?;
        Ok(Self { network, vocabulary: Vocabulary::new(vocabulary) })
    }

    /// Texts are never batched. The model scales its activations by their range over a whole batch, so a text's
    /// embedding would depend on its neighbours, and an answer on what was cached.
    pub(super) fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let tokens = self.vocabulary.tokens(text);
        let count = tokens.len();
        let mut inputs = Vec::new();
        for (name, row) in
            [("input_ids", tokens), ("attention_mask", vec![1; count]), ("token_type_ids", vec![0; count])]
        {
            let row = Value::from_shape([1, count], row).map_err(failed)?;
            inputs.push((self.network.node_id(name).map_err(failed)?, row.into()));
        }
        let output = self.network.node_id("last_hidden_state").map_err(failed)?;
        let [states] = self.network.run_n(inputs, [output], None).map_err(failed)?;
        let ([_, _, width], states) = states.into_shape_vec::<f32, 3>().map_err(failed)?;
        let sum: Vec<f32> = (0..width).map(|column| states.iter().skip(column).step_by(width).sum()).collect();
        let length = dot(&sum, &sum).sqrt();
        Ok(sum.into_iter().map(|component| component / length).collect())
    }
}

/// For two embeddings, the cosine of their angle.
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn failed(error: impl ToString) -> ModelError {
    ModelError::Inference(error.to_string())
}
