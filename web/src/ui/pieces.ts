// Markup that several views share. A view asks for a piece with <slot name="...">.

const steps = `<label>Training steps
  <input name="steps" type="number" min="1" max="1000000" placeholder="automatic" /></label>`;

const seed = `<label>Seed
  <input name="seed" type="number" min="0" max="999999" value="1" required /></label>`;

export const PIECES: Record<string, string> = {
  effort: `<label>Effort <select name="effort">
      <option value="quick">Quick</option>
      <option value="standard">Standard</option>
      <option value="thorough">Thorough</option>
    </select></label>`,
  "seed-and-steps": seed + steps,
  comparison: `<label>Method <select name="method">
      <option value="default">Driftline’s default</option>
      <option value="compare">Compare the paper’s</option>
    </select></label>
    <div class="switches" data-when="method=compare">
      <label><input name="skipping" type="checkbox" checked /> Input skipping</label>
      <label><input name="feedback" type="checkbox" checked /> Output feedback</label>
    </div>`,
  sweep: `<button type="button" class="sweep" aria-label="Animate" title="Play or hold"></button>`,
  "jump-ode-credit": `<p class="credit">After Florian Krach and Josef Teichmann,
    <cite>Learning Chaotic Systems and Long-Term Predictions with Neural Jump ODEs</cite>. The
    comparison trains their model in a size that suits a browser tab, so its errors are not the
    paper’s.</p>`,
};
