// As much of the standard library, and of React, Vue, Svelte, TypeORM and Prisma, as carries a repo's own types from one
// place to another.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
// `T[K]`, until a call says what `K` is.
interface IndexedAccess$<T, K> {}
interface Record<K, V> { [key: string]: V }

declare class Object {
  static assign<T, A, B, C>(target: T, a?: A, b?: B, c?: C): C & B & A & T;
  static freeze<T>(value: T): T;
  static seal<T>(value: T): T;
  static defineProperty<T>(value: T, key, descriptor): T;
  static defineProperties<T>(value: T, descriptors): T;
  static keys(value): string[];
  static values<T>(value: Record<string, T>): T[];
  static entries<T>(value: Record<string, T>): [string, T][];
  static fromEntries<K, V>(entries: Iterable<[K, V]>): Record<K, V>;
  static groupBy<T>(items: Iterable<T>, key: (item: T) => unknown): Record<string, T[]>;
  hasOwnProperty(key): boolean;
  toString(): string;
}
declare class String {
  split(separator, limit?): string[];
  replace(pattern, replacement: (match: string) => string): string;
}
declare class Number {}
declare class Boolean {}
declare const Proxy: new <T>(target: T, handler) => T;
declare function structuredClone<T>(value: T): T;

interface Iterable<T, R> { [Symbol.iterator](): Iterator<T, R>; [Symbol.asyncIterator](): Iterator<T, R> }
interface Iterator<T, R> extends Iterable<T, R> {
  next(): { value: T; done: boolean };
  forEach(visit: (item: T) => void): void;
  map<U>(map: (item: T) => U): Iterator<U>;
  toArray(): T[];
}
type IterableIterator<T, R> = Iterator<T, R>;
type AsyncIterable<T, R> = Iterable<T, R>;
type AsyncIterator<T, R> = Iterator<T, R>;
type AsyncIterableIterator<T, R> = Iterator<T, R>;
type AsyncGenerator<T, R> = Iterator<T, R>;
interface Generator<T, R> extends Iterator<T, R> {}

type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;
declare class Array<T> implements Iterable<T> {
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, map: (item: T, index: number) => U): U[];
  static of<T>(...items: T[]): T[];
  static isArray(value): value is any[];
  [index: number]: T;
  length: number;
  at(index): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  slice(start?, end?): T[];
  splice(start, count?, ...items: T[]): T[];
  concat<U>(...items: (U | U[])[]): (T | U)[];
  reverse(): T[];
  toReversed(): T[];
  fill(item: T): T[];
  flat(depth?): T[];
  join(separator?): string;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  forEach(visit: (item: T, index: number, all: T[]) => void, self?): void;
  map<U>(map: (item: T, index: number, all: T[]) => U, self?): U[];
  flatMap<U>(map: (item: T, index: number, all: T[]) => U | U[], self?): U[];
  filter(test: (item: T, index: number, all: T[]) => unknown, self?): T[];
  find(test: (item: T, index: number, all: T[]) => unknown, self?): T;
  findLast(test: (item: T, index: number, all: T[]) => unknown, self?): T;
  findIndex(test: (item: T, index: number, all: T[]) => unknown, self?): number;
  findLastIndex(test: (item: T, index: number, all: T[]) => unknown, self?): number;
  some(test: (item: T, index: number, all: T[]) => unknown, self?): boolean;
  every(test: (item: T, index: number, all: T[]) => unknown, self?): boolean;
  reduce(step: (sum: T, item: T, index: number) => T): T;
  reduce<U>(step: (sum: U, item: T, index: number) => U, start: U): U;
  reduceRight(step: (sum: T, item: T, index: number) => T): T;
  reduceRight<U>(step: (sum: U, item: T, index: number) => U, start: U): U;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}

type ReadonlySet<T> = Set<T>;
declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T, again: T) => void, self?): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}

type ReadonlyMap<K, V> = Map<K, V>;
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => void, self?): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
declare class WeakMap<K, V> { get(key: K): V; set(key: K, value: V): this }
declare class WeakRef<T> { constructor(target: T); deref(): T }

interface PromiseLike<T> {
  then<U>(fulfilled?: (value: T) => U | PromiseLike<U>, rejected?): Promise<U>;
}
declare class Promise<T> implements PromiseLike<T> {
  constructor(run: (resolve: Resolver<T>, reject: Resolver<any>) => void);
  static resolve<T>(value?: T | PromiseLike<T>): Promise<T>;
  static all<T>(values: Iterable<T | PromiseLike<T>>): Promise<T[]>;
  static allSettled<T>(values: Iterable<T | PromiseLike<T>>): Promise<{ value: T }[]>;
  static withResolvers<T>(): { promise: Promise<T>; resolve: Resolver<T>; reject: Resolver<any> };
  static race<T>(values: Iterable<T | PromiseLike<T>>): Promise<T>;
  static any<T>(values: Iterable<T | PromiseLike<T>>): Promise<T>;
  catch(rejected): Promise<T>;
  finally(settled): Promise<T>;
}
interface Resolver<T> {}

declare namespace react {
  type FC<P> = (props: P) => Object;
  type FunctionComponent<P> = FC<P>;
  type PropsWithChildren<P> = P;
  interface RefObject<T> { current: T }
  type MutableRefObject<T> = RefObject<T>;
  interface Context<T> {}
  class Component<P, S> { props: P; state: S }
  class PureComponent<P, S> extends Component<P, S> {}
  function memo<T>(component: T, equal?): T;
  function forwardRef<R, P, T extends (props: P, ref: R) => Object>(render: T): T;
  function lazy<T>(load: () => Promise<{ default: T }>): T;
  function createContext<T>(initial: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function useCallback<T>(callback: T, dependencies?): T;
  function useMemo<T>(make: () => T, dependencies?): T;
  function useRef<T>(initial?: T): RefObject<T>;
  function useState<T>(initial?: T | (() => T)): [T, Resolver<T>];
  function useReducer<T>(reducer, initial: T): [T, Resolver<any>];
  function useDeferredValue<T>(value: T): T;
  function use<T>(source: Context<T> | PromiseLike<T>): T;
}

declare namespace vue {
  interface Ref<T> { value: T }
  type ComputedRef<T> = Ref<T>;
  type ShallowRef<T> = Ref<T>;
  type MaybeRef<T> = T | Ref<T>;
  interface InjectionKey<T> {}
  function ref<T>(initial?: T | Ref<T>): Ref<T>;
  function shallowRef<T>(initial?: T | Ref<T>): Ref<T>;
  function computed<T>(get: (() => T) | { get(): T }): Ref<T>;
  function unref<T>(value: T | Ref<T>): T;
  function reactive<T>(value: T): T;
  function shallowReactive<T>(value: T): T;
  function readonly<T>(value: T): T;
  function markRaw<T>(value: T): T;
  function inject<T>(key: InjectionKey<T>, fallback?): T;
  function defineComponent<T>(options: T): T;
  function defineAsyncComponent<T>(load: () => Promise<{ default: T }>): T;
}
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T, defaults): T;
declare function defineModel<T>(): vue.Ref<T>;

declare namespace svelteStore {
  interface Readable<T> { subscribe(run: (value: T) => void): Resolver<void> }
  interface Writable<T> extends Readable<T> { update(change: (value: T) => T): void }
  function readable<T>(initial?: T): Readable<T>;
  function writable<T>(initial?: T): Writable<T>;
  function get<T>(store: Readable<T>): T;
}

export { svelteStore as "svelte/store" };

declare function $state<T>(initial?: T): T;
declare function $derived<T>(value: T): T;

declare namespace typeorm {
  type DeepPartial<T> = T;
  type Relation<T> = T;
  type FindOptionsWhere<T> = T;
  type FindOptionsSelect<T> = T;
  type FindOptionsOrder<T> = T;
  type FindOptionsRelations<T> = T;
  interface FindOneOptions<T> { where: T | T[]; select: T; order: T; relations: T }
  type FindManyOptions<T> = FindOneOptions<T>;
  class Repository<T> {
    manager: EntityManager;
    find(options?: FindOneOptions<T>): Promise<T[]>;
    findBy(where: T | T[]): Promise<T[]>;
    findOne(options: FindOneOptions<T>): Promise<T>;
    findOneOrFail(options: FindOneOptions<T>): Promise<T>;
    findOneBy(where: T | T[]): Promise<T>;
    findOneByOrFail(where: T | T[]): Promise<T>;
    findAndCount(options?: FindOneOptions<T>): Promise<[T[], number]>;
    findAndCountBy(where: T | T[]): Promise<[T[], number]>;
    count(options?: FindOneOptions<T>): Promise<number>;
    countBy(where: T): Promise<number>;
    exists(options?: FindOneOptions<T>): Promise<boolean>;
    existsBy(where: T): Promise<boolean>;
    create(values?: T): T;
    preload(values: T): Promise<T>;
    merge(entity: T, ...values: T[]): T;
    save(entity: T, options?): Promise<T>;
    remove(entity: T, options?): Promise<T>;
    softRemove(entity: T, options?): Promise<T>;
    insert(values: T | T[]): Promise<Object>;
    upsert(values: T | T[], conflict): Promise<Object>;
    update(where: T, values: T): Promise<Object>;
    increment(where: T, column, by): Promise<Object>;
    decrement(where: T, column, by): Promise<Object>;
    delete(where: T): Promise<Object>;
    softDelete(where: T): Promise<Object>;
    restore(where: T): Promise<Object>;
    createQueryBuilder(alias?): SelectQueryBuilder<T>;
    extend<U>(methods: U): U & Repository<T>;
  }
  type TreeRepository<T> = Repository<T>;
  type MongoRepository<T> = Repository<T>;
  class EntityManager {
    getRepository<T>(entity: new () => T): Repository<T>;
    withRepository<R>(repository: R): R;
    transaction<U>(run: (manager: EntityManager) => U | Promise<U>): Promise<U>;
    transaction<U>(isolation, run: (manager: EntityManager) => U | Promise<U>): Promise<U>;
    find<T>(entity: new () => T, options?: FindOneOptions<T>): Promise<T[]>;
    findBy<T>(entity: new () => T, where: T | T[]): Promise<T[]>;
    findOne<T>(entity: new () => T, options: FindOneOptions<T>): Promise<T>;
    findOneOrFail<T>(entity: new () => T, options: FindOneOptions<T>): Promise<T>;
    findOneBy<T>(entity: new () => T, where: T | T[]): Promise<T>;
    findOneByOrFail<T>(entity: new () => T, where: T | T[]): Promise<T>;
    create<T>(entity: new () => T, values?: T | T[]): T;
    save<T>(entity: T): Promise<T>;
    save<T>(entity: new () => T, values: T | T[]): Promise<T>;
    insert<T>(entity: new () => T, values: T | T[]): Promise<Object>;
    update<T>(entity: new () => T, where: T | T[], values: T | T[]): Promise<Object>;
    delete<T>(entity: new () => T, where: T | T[]): Promise<Object>;
    createQueryBuilder<T>(entity?: new () => T, alias?): SelectQueryBuilder<T>;
  }
  class DataSource extends EntityManager {
    manager: EntityManager;
    initialize(): Promise<DataSource>;
    createQueryRunner(): { manager: EntityManager };
  }
  type Connection = DataSource;
  function getRepository<T>(entity: new () => T): Repository<T>;
  function getManager(): EntityManager;
  class SelectQueryBuilder<T> {
    where(where: T, parameters?): this;
    andWhere(where: T, parameters?): this;
    orWhere(where: T, parameters?): this;
    set(values: T): this;
    values(values: T | T[]): this;
    select(...all): this;
    addSelect(...all): this;
    leftJoin(...all): this;
    innerJoin(...all): this;
    leftJoinAndSelect(...all): this;
    innerJoinAndSelect(...all): this;
    orderBy(...all): this;
    addOrderBy(...all): this;
    groupBy(...all): this;
    having(...all): this;
    whereInIds(...all): this;
    setParameter(...all): this;
    setParameters(...all): this;
    setLock(...all): this;
    skip(count): this;
    take(count): this;
    limit(count): this;
    offset(count): this;
    withDeleted(): this;
    update(entity?): this;
    insert(): this;
    delete(): this;
    from<U>(entity: new () => U, alias?): SelectQueryBuilder<U>;
    into<U>(entity: new () => U): SelectQueryBuilder<U>;
    getOne(): Promise<T>;
    getOneOrFail(): Promise<T>;
    getMany(): Promise<T[]>;
    getManyAndCount(): Promise<[T[], number]>;
  }
}

// What Prisma's client offers for the model `T`.
interface PrismaQuery$<T> {
  where: T; select: T; include: T; omit: T; cursor: T; orderBy: T | T[]; data: T | T[]; create: T; update: T;
  _count: T; _sum: T; _avg: T; _min: T; _max: T;
}
interface PrismaDelegate$<T> {
  findUnique(query: PrismaQuery$<T>): Promise<T>;
  findUniqueOrThrow(query: PrismaQuery$<T>): Promise<T>;
  findFirst(query?: PrismaQuery$<T>): Promise<T>;
  findFirstOrThrow(query?: PrismaQuery$<T>): Promise<T>;
  findMany(query?: PrismaQuery$<T>): Promise<T[]>;
  create(query: PrismaQuery$<T>): Promise<T>;
  createMany(query: PrismaQuery$<T>): Promise<Object>;
  createManyAndReturn(query: PrismaQuery$<T>): Promise<T[]>;
  update(query: PrismaQuery$<T>): Promise<T>;
  updateMany(query: PrismaQuery$<T>): Promise<Object>;
  upsert(query: PrismaQuery$<T>): Promise<T>;
  delete(query: PrismaQuery$<T>): Promise<T>;
  deleteMany(query?: PrismaQuery$<T>): Promise<Object>;
  count(query?: PrismaQuery$<T>): Promise<number>;
  aggregate(query: PrismaQuery$<T>): Promise<PrismaQuery$<T>>;
  groupBy(query: PrismaQuery$<T>): Promise<T[]>;
}
