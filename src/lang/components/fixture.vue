<template>
  <button @click="pay()">function notCode() {}</button>
</template>

<!-- <script>function commented() {}</script> -->
<script setup lang="ts" generic="T extends Map<string, number>">
import { computed } from 'vue'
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
button { color: teal }
</style>
