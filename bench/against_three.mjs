// Runs scene_bench.cpp, times three.js on the same scenes, and prints both.
//
//     node --max-old-space-size=4096 bench/against_three.mjs build/release/bin/spinney_bench THREE
//
// THREE is the path of three.js's build/three.module.js.

import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';

const [program, threePath] = process.argv.slice(2);
if (!threePath) {
  console.error('usage: against_three.mjs SPINNEY_BENCH THREE_MODULE_JS');
  process.exit(2);
}
const THREE = await import(pathToFileURL(threePath));

class Sequence {
  state = 1;

  inCube(reach) {
    const next = () => reach * ((2 * (this.state = (this.state * 48271) % 2147483647)) / 2147483647 - 1);
    return new THREE.Vector3(next(), next(), next());
  }

  place(object, reach) {
    object.position.copy(this.inCube(reach));
    object.quaternion.set(...this.inCube(1), 1).normalize();
    return object;
  }
}

/** After as many runs again to warm the compiler up. */
function medianMilliseconds(runs, work) {
  const times = [];
  for (let run = 0; run < 2 * runs; ++run) {
    const start = performance.now();
    work(run % runs);
    if (run >= runs) times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

function timeUpdate() {
  const sequence = new Sequence();
  const nodes = [];
  for (let i = 0; i < 1_000_000; ++i) {
    nodes.push(sequence.place(new THREE.Object3D(), 1));
    if (i > 0) nodes[Math.floor((i - 1) / 10)].add(nodes[i]);
  }
  // It recomputes every node, moved or not.
  return medianMilliseconds(7, () => nodes[0].updateMatrixWorld());
}

function timeRays() {
  const sequence = new Sequence();
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), 100_000);
  const object = new THREE.Object3D();
  for (let i = 0; i < mesh.count; ++i) {
    sequence.place(object, 100).updateMatrix();
    mesh.setMatrixAt(i, object.matrix);
  }
  const casters = Array.from({ length: 50 }, () => {
    const origin = sequence.inCube(50).add(new THREE.Vector3(0, 0, 150));
    return new THREE.Raycaster(origin, sequence.inCube(50).sub(origin).normalize());
  });
  const hits = casters.reduce((sum, caster) => sum + caster.intersectObject(mesh).length, 0);
  return { hits, milliseconds: medianMilliseconds(casters.length, (i) => casters[i].intersectObject(mesh)) };
}

function timeSpinney() {
  const options = ['--benchmark_format=json', '--benchmark_repetitions=5', '--benchmark_min_time=0.2', '--benchmark_filter=-crowd'];
  const { benchmarks } = JSON.parse(execFileSync(program, options, { stdio: ['ignore', 'pipe', 'ignore'] }));
  const inMilliseconds = { ns: 1e-6, us: 1e-3, ms: 1 };
  return Object.fromEntries(
    benchmarks
      .filter((row) => row.aggregate_name === 'median')
      .map((row) => [row.run_name, { ...row, milliseconds: row.real_time * inMilliseconds[row.time_unit] }]),
  );
}

const ours = timeSpinney();
const rays = timeRays();
const theirs = { update_with_everything_moved: timeUpdate(), ray_into_instances: rays.milliseconds };
if (rays.hits !== ours.ray_into_instances.hits_of_50_rays) {
  throw new Error(`three.js found ${rays.hits} hits, and Spinney ${ours.ray_into_instances.hits_of_50_rays}`);
}

const rounded = (value) => Number(value.toPrecision(3));
console.log(`three.js r${THREE.REVISION}; ${rounded(ours.update_with_nothing_moved.bytes_a_node)} bytes a node`);
console.table(
  Object.entries(ours).map(([name, { milliseconds }]) => ({
    name,
    'Spinney, ms': rounded(milliseconds),
    ...(name in theirs && { 'three.js, ms': rounded(theirs[name]), ratio: rounded(theirs[name] / milliseconds) }),
  })),
);
