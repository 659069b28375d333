<template>
  <button @click="pay()" :class="{ busy: isBusy(total) }">function notCode() {}</button>
  <cart-line v-for="line in props.ledger.lines" :key="line.id" #default="{ note }">
    {{ line.price() < 1 ? note : total }}
  </cart-line>
  <Chip v-for="(total, index) of [1, 2]" :total />
</template>

<!-- <script>function commented() {}</script> -->
<script setup lang="ts" generic="T extends Map<string, number>">
import { computed } from 'vue'
import CartLine from './CartLine.vue'
import { Ledger } from './ledger'

interface Props {
  ledger: Ledger
}

const props = defineProps<Props>()

/** Sums every line. */
const total = computed(() => props.ledger.sum())

function pay(ledger: Ledger = props.ledger) {
  ledger.charge(total.value)
}
</script>

<style scoped>
button {
  color: teal;
}
</style>
