// Converts models, and holds the results against other people's readers: glTF against the Khronos
// validator, and Scene JSON against three.js, which must find the same triangles in the same place.
//
//   node check_exports.mjs NODE_MODULES_PARENT SPINNEY FOLDER...

import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import os from 'node:os';
import path from 'node:path';
import {pathToFileURL} from 'node:url';

const [packages, spinney, ...folders] = process.argv.slice(2).map((name) => path.resolve(name));
const validator = createRequire(`${packages}/`)('gltf-validator');
const three = await import(pathToFileURL(`${packages}/node_modules/three/src/Three.js`));

// There is no browser to decode pictures, and their content does not matter here.
three.ImageLoader.prototype.loadAsync = async () => ({});

function run(...words) {
  return execFileSync(spinney, [...words, '--no-cache'], {stdio: 'pipe', encoding: 'utf8'});
}

async function problemsOfGltf(file) {
  const read = async (uri) =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    externalResourceFunction: read,
    maxIssues: 0,
  });
  return report.issues.messages
    .filter((message) => message.severity === 0)
    .map((message) => `${message.code} at ${message.pointer}: ${message.message}`);
}

function includeVertices(box, mesh, first, count, matrix) {
  const {index, attributes} = mesh.geometry;
  const end = Math.min(first + count, (index ?? attributes.position).count);
  const point = new three.Vector3();
  for (let i = first; i < end; ++i) {
    const vertex = index ? index.getX(i) : i;
    if (mesh.isMesh) mesh.getVertexPosition(vertex, point);
    else point.fromBufferAttribute(attributes.position, vertex);
    box.expandByPoint(point.applyMatrix4(matrix));
  }
}

function includeObject(box, object) {
  const instance = new three.Matrix4();
  if (object.isBatchedMesh) {
    object._instanceInfo.forEach(({active, geometryIndex}, i) => {
      if (!active) return;
      const {start, count} = object.getGeometryRangeAt(geometryIndex);
      includeVertices(box, object, start, count, object.getMatrixAt(i, instance).premultiply(object.matrixWorld));
    });
    return;
  }
  const runs = Array.isArray(object.material)
    ? object.geometry.groups.filter((group) => object.material[group.materialIndex])
    : [{start: 0, count: Infinity}];
  for (let i = 0; i < (object.isInstancedMesh ? object.count : 1); ++i) {
    if (object.isInstancedMesh) object.getMatrixAt(i, instance);
    if (object.morphTexture) object.getMorphAt(i, object);
    const matrix = object.matrixWorld.clone().multiply(instance);
    for (const {start, count} of runs) includeVertices(box, object, start, count, matrix);
  }
}

async function problemsOfJson(file, model) {
  const scene = await new three.ObjectLoader().parseAsync(JSON.parse(fs.readFileSync(file, 'utf8')));
  const clip = scene.animations[0];
  const time = clip ? 0.37 * clip.duration : 0;
  if (clip) new three.AnimationMixer(scene).clipAction(clip).play().getMixer().update(time);
  const info = JSON.parse(run('info', model, '--json', ...(clip ? ['--time', `${time}`] : [])));

  scene.traverse((object) => object.levels?.forEach((level, i) => (level.object.visible = i === 0)));
  scene.updateMatrixWorld(true);
  const box = new three.Box3();
  scene.traverseVisible((object) => {
    if (object.geometry && !object.material.isShadowMaterial) includeObject(box, object);
  });
  if (box.isEmpty()) box.set(new three.Vector3(), new three.Vector3());
  const [min, max] = [info.bounds.min, info.bounds.max].map((point) => new three.Vector3(...point));
  const error = Math.max(box.min.distanceTo(min), box.max.distanceTo(max));
  return error <= 0.002 * min.distanceTo(max)
    ? []
    : [`three.js has the bounds ${JSON.stringify(box)}, and Spinney ${JSON.stringify(info.bounds)}`];
}

const models = folders.flatMap((folder) =>
  execFileSync('find', [folder, '-type', 'f'], {encoding: 'utf8'})
    .split('\n')
    .filter((name) => /\.(glb|gltf|obj|fbx|dae|stl|ply|spny)$|scene.json\/.*\.json$/i.test(name)));
let failures = 0;
for (const model of models.sort()) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'spinney-'));
  const problems = [];
  for (const [name, check] of [['a.glb', problemsOfGltf], ['a é.gltf', problemsOfGltf], ['a.json', problemsOfJson]]) {
    try {
      run('convert', model, path.join(scratch, name));
      problems.push(...(await check(path.join(scratch, name), model)).map((text) => `${name}: ${text}`));
    } catch (error) {
      problems.push(`${name}: ${error.stderr ?? error.stack ?? error}`);
    }
  }
  fs.rmSync(scratch, {recursive: true});
  if (problems.length > 0) console.log([`FAIL ${model}`, ...problems.slice(0, 4)].join('\n  '));
  failures += problems.length > 0;
}
console.log(`${models.length - failures} passed, ${failures} failed`);
process.exit(failures > 0 || models.length === 0 ? 1 : 0);
