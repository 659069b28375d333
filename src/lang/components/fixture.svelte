<script context="module">
  export const LIMIT = 64;
</script>

<script>
  import { charge } from './ledger.js';

  export let lines = [];

  $: total = sum(lines);

  // Adds up the prices.
  function sum(items) {
    return items.reduce((cents, item) => cents + item.cents, 0);
  }

  const pay = () => charge(total);
</script>

{#if lines.length < LIMIT}
  <button on:click={pay}>Pay {total}</button>
{/if}

{#snippet row(line)}
  <Table.Row use:tooltip title="It's {price(line)}" {...rest} />
{/snippet}

{#each sorted(lines) as line, index (line.id)}
  {@const net = price(line)}
  {#if net > 0}{@render row(line)}{:else if isFree(index)}free{/if}
{/each}
{#await load() then cart}{cart.owner}{:catch error}{explain(error)}{/await}
